// Greedy siting: again and again, the candidate that adds most.
//
// What a candidate adds can only shrink as others are picked. So an old figure is an upper bound,
// and only those at the top need working out again. The picks are the plain method's.
#pragma once

#include <vector>

#include "kernels/core/progress.hpp"
#include "kernels/visibility/bitmaps.hpp"

namespace terracast::kernels {

struct SitingJob {
    GridView<const double> worth;  ///< Of each cell of the bitmaps: finite, and not negative.
    std::size_t most_picks = 0;
    double enough = 1;  ///< The share of all the worth at which it stops.
};

struct Pick {
    std::size_t candidate = 0;
    double added = 0;
    double coverage = 0;  ///< The share of all the worth, with the picks before it.
};

/// Of equals it takes the first, and it ends when no candidate adds anything. It takes 8 bytes a
/// cell.
std::vector<Pick> pick_greedily(const Bitmaps& candidates, const SitingJob& job,
                                Progress& progress);

}  // namespace terracast::kernels
