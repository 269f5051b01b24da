#include "kernels/tracking/objects.hpp"

#include "kernels/core/cutting.hpp"
#include "kernels/tracking/task.hpp"

namespace terracast::kernels::tracking {

namespace {

Span runs_in_row(std::span<const CellRun> runs, int row) {
    const auto found = std::ranges::equal_range(runs, row, {}, &CellRun::row);
    return {static_cast<int>(found.begin() - runs.begin()),
            static_cast<int>(found.end() - runs.begin())};
}

void join_sides(std::span<CellRun> runs, int cols, int reach) {
    for (int index = 0; index < std::ssize(runs); ++index) {
        if (runs[index].cols.first > 0) continue;
        for (int row = runs[index].row - reach; row <= runs[index].row + reach; ++row) {
            const Span beside = runs_in_row(runs, row);
            if (beside.size() > 0 && runs[beside.end - 1].cols.end == cols) {
                unite(runs.data(), index, beside.end - 1);
            }
        }
    }
}

/// Returns the first column of each object that crosses the seam, and otherwise 0. The columns of
/// such an object have one gap, unless it goes all round.
std::vector<int> western_ends(std::span<const CellRun> runs, int objects, int cols) {
    std::vector<std::array<bool, 2>> touches(objects);
    for (const CellRun& run : runs) {
        touches[run.parent][0] |= run.cols.first == 0;
        touches[run.parent][1] |= run.cols.end == cols;
    }
    std::vector<std::tuple<int, int, int>> crossing;
    for (const CellRun& run : runs) {
        if (touches[run.parent] == std::array{true, true}) {
            crossing.emplace_back(run.parent, run.cols.first, run.cols.end);
        }
    }
    std::ranges::sort(crossing);
    std::vector<int> ends(objects);
    std::vector<int> reached(objects);
    for (const auto& [object, first, end] : crossing) {
        if (first > reached[object]) ends[object] = first;
        reached[object] = std::max(reached[object], end);
    }
    return ends;
}

}  // namespace

void append_strip(std::vector<CellRun>& frame, std::span<const CellRun> strip,
                  const Segmentation& segmentation) {
    const auto before = static_cast<int>(frame.size());
    for (const CellRun& run : strip) frame.emplace_back(run).parent += before;
    if (strip.empty()) return;
    const int row = strip.front().row;
    for_each_touching(frame.data(), runs_in_row(frame, row - 1), runs_in_row(frame, row),
                      segmentation.joins_corners ? 1 : 0,
                      [&](int a, int b) { unite(frame.data(), a, b); });
}

LabelledFrame objects_of(std::vector<CellRun> runs, const Segmentation& segmentation, int cols,
                         int min_cells, const CellArea& area_at) {
    if (segmentation.wraps) join_sides(runs, cols, segmentation.joins_corners ? 1 : 0);
    // From here on, a run's parent is the number of its object.
    std::vector<int> sizes;
    for (int index = 0; CellRun& run : runs) {
        const bool is_first = run.parent == index++;
        run.parent = is_first ? static_cast<int>(sizes.size()) : runs[run.parent].parent;
        if (is_first) sizes.push_back(0);
        sizes[run.parent] += run.cols.size();
    }
    const std::vector<int> ends = segmentation.wraps
                                      ? western_ends(runs, static_cast<int>(sizes.size()), cols)
                                      : std::vector<int>();
    LabelledFrame frame;
    std::vector<int> numbers(sizes.size(), -1);
    for (const CellRun& run : runs) {
        if (sizes[run.parent] < min_cells) continue;
        int& number = numbers[run.parent];
        if (number < 0) {
            number = static_cast<int>(frame.objects.size());
            frame.objects.push_back({.cells = sizes[run.parent], .peak = run.peak});
        }
        frame.runs.push_back({run.row, run.cols, number});
        const int length = run.cols.size();
        const int first =
            run.cols.first + (!ends.empty() && run.cols.first < ends[run.parent] ? cols : 0);
        Blob& blob = frame.objects[number];
        blob.box = united(blob.box, {first, run.row, length, 1});
        blob.centroid.cols += length * (first + length / 2.0);
        blob.centroid.rows += length * (run.row + 0.5);
        blob.area += length * area_at({run.cols.first + length / 2, run.row});
        blob.mean += run.sum;
        blob.peak =
            segmentation.is_dark ? std::min(blob.peak, run.peak) : std::max(blob.peak, run.peak);
        blob.is_clipped = blob.is_clipped || run.is_clipped;
    }
    for (Blob& blob : frame.objects) {
        blob.centroid = {blob.centroid.cols / blob.cells, blob.centroid.rows / blob.cells};
        if (blob.centroid.cols >= cols) blob.centroid.cols -= cols;
        blob.mean /= blob.cells;
    }
    return frame;
}

std::vector<SharedCells> shared_cells(std::span<const LabelledRun> before,
                                      std::span<const LabelledRun> after) {
    std::vector<SharedCells> pieces;
    while (!before.empty() && !after.empty()) {
        const LabelledRun& a = before.front();
        const LabelledRun& b = after.front();
        if (const int cells = overlap(a.cols, b.cols).size(); a.row == b.row && cells > 0) {
            pieces.push_back({a.object, b.object, cells});
        }
        auto& behind = std::pair(a.row, a.cols.end) < std::pair(b.row, b.cols.end) ? before : after;
        behind = behind.subspan(1);
    }
    const auto pair_of = [](const SharedCells& each) { return std::pair(each.before, each.after); };
    std::ranges::sort(pieces, {}, pair_of);
    std::vector<SharedCells> pairs;
    for (const SharedCells& piece : pieces) {
        if (pairs.empty() || pair_of(pairs.back()) != pair_of(piece)) {
            pairs.push_back({piece.before, piece.after});
        }
        pairs.back().cells += piece.cells;
    }
    return pairs;
}

}  // namespace terracast::kernels::tracking
