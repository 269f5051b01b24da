#include "kernels/visibility/siting.hpp"

#include <tbb/parallel_for_each.h>

#include <numeric>
#include <queue>
#include <utility>

#include "kernels/visibility/fixed_point.hpp"

namespace terracast::kernels {

namespace {

struct Offer {
    std::uint64_t gain = 0;
    std::size_t candidate = 0;
    std::size_t picks_before = 0;  ///< The number of picks made when `gain` was computed.

    /// True if this offer is worse: a smaller gain or, in a tie, a later candidate.
    bool operator<(const Offer& other) const {
        return gain != other.gain ? gain < other.gain : candidate > other.candidate;
    }
};

/// Tracks the cells that no picked candidate sees yet, and their weights.
class Unseen {
public:
    Unseen(const Bitmaps& candidates, GridView<const double> worth, const FixedPoint& scale)
        : candidates_(&candidates),
          worth_(worth.cols, worth.rows),
          words_(divide_up(worth.cols, BitmapPlace::word_cells), worth.rows, ~std::uint32_t{0}) {
        std::ranges::transform(worth.cells(), worth_.view().data,
                               [&](double each) { return scale.from(each); });
    }

    std::uint64_t total() const {
        return std::reduce(worth_.view().cells().begin(), worth_.view().cells().end());
    }

    std::uint64_t seen_by(std::size_t candidate) const {
        std::uint64_t sum = 0;
        candidates_->for_each_word(candidate, [&](Cell word, std::uint32_t bits) {
            for_each_cell_in(word, bits & words_[word], [&](Cell cell) { sum += worth_[cell]; });
        });
        return sum;
    }

    void remove(std::size_t candidate) {
        candidates_->for_each_word(candidate,
                                   [&](Cell word, std::uint32_t bits) { words_[word] &= ~bits; });
    }

private:
    const Bitmaps* candidates_;
    Grid<std::uint64_t> worth_;
    Grid<std::uint32_t> words_;
};

}  // namespace

std::vector<Pick> pick_greedily(const Bitmaps& candidates, const SitingJob& job,
                                Progress& progress) {
    const FixedPoint scale(std::reduce(job.worth.cells().begin(), job.worth.cells().end()));
    Unseen unseen(candidates, job.worth, scale);
    const auto total = static_cast<double>(unseen.total());

    std::vector<Pick> picks;
    std::priority_queue<Offer> offers;
    std::vector<Offer> stale(candidates.places.size());
    for (std::size_t candidate = 0; Offer& offer : stale) offer.candidate = candidate++;
    std::uint64_t covered = 0;
    while (picks.size() < job.most_picks && (picks.empty() || picks.back().coverage < job.enough)) {
        tbb::parallel_for_each(stale, [&](Offer& offer) {
            offer = {unseen.seen_by(offer.candidate), offer.candidate, picks.size()};
            progress.poll();
        });
        for (const Offer& offer : std::exchange(stale, {})) {
            if (offer.gain > 0) offers.push(offer);
        }
        if (offers.empty()) break;

        constexpr std::size_t enough_for_the_threads = 32;
        while (!offers.empty() && offers.top().picks_before < picks.size() &&
               stale.size() < enough_for_the_threads) {
            stale.push_back(offers.top());
            offers.pop();
        }
        if (!stale.empty()) continue;

        const Offer best = offers.top();
        offers.pop();
        unseen.remove(best.candidate);
        covered += best.gain;
        picks.push_back(
            {best.candidate, scale.to_weight(best.gain), static_cast<double>(covered) / total});
    }
    return picks;
}

}  // namespace terracast::kernels
