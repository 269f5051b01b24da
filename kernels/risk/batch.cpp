#include "kernels/risk/batch.hpp"

#include <algorithm>

namespace terracast::kernels {

namespace {

constexpr std::size_t most_sources = 256;
constexpr std::size_t most_pieces = 1 << 16;

PieceGroup group_of(Slice slice, const Piece* pieces, const Distributions& distributions) {
    const Piece& first = slice.of(pieces).front();
    const Piece& last = slice.of(pieces).back();
    const double last_s = last.start + last.length;
    // No point of a curve is farther than half its length from the midpoint of its ends.
    return {slice, 0.5 * (first.entry.at + last.exit.at),
            (last_s - first.start) / 2 + std::max(distributions.reach_at(last_s), refined_across)};
}

}  // namespace

Batch::Lists Batch::lists_of(const RiskJob& job, std::span<const std::span<const Crashes>> waiting,
                             const Weigh& weigh) {
    Lists lists;
    for (const std::span<const Crashes> crashes : waiting) {
        if (lists.sources.size() == most_sources || lists.pieces.size() >= most_pieces) break;
        const Density& density = job.densities[crashes.front().density];
        const Distributions distributions = Distributions::of(density);
        int piece = static_cast<int>(lists.pieces.size());
        add_pieces(density, distributions, job.cell_size, lists.pieces);

        std::vector<PieceGroup> groups;
        for (const int end = static_cast<int>(lists.pieces.size()); piece < end;
             piece += pieces_per_group) {
            const Slice slice{piece, std::min(pieces_per_group, end - piece)};
            groups.push_back(group_of(slice, lists.pieces.data(), distributions));
        }
        lists.sources.push_back(
            {distributions, appended(lists.groups, groups),
             appended(lists.singular_cells, singular_cells_of(density, job.cell_size)),
             appended(lists.deposits, weigh(crashes))});
    }
    return lists;
}

Batch::Batch(const RiskJob& job, std::span<const std::span<const Crashes>> waiting,
             const Weigh& weigh, Device device)
    : lists_(lists_of(job, waiting, weigh)),
      sources_(device, lists_.sources),
      groups_(device, lists_.groups),
      pieces_(device, lists_.pieces),
      singular_cells_(device, lists_.singular_cells),
      deposits_(device, lists_.deposits) {}

DepositTask Batch::task() const {
    return {.sources = sources_.view().cells(),
            .groups = groups_.view().data,
            .pieces = pieces_.view().data,
            .singular_cells = singular_cells_.view().data,
            .deposits = deposits_.view().data};
}

}  // namespace terracast::kernels
