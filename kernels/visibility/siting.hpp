// Greedy siting: repeatedly picks the candidate that adds the most coverage.
//
// A candidate's gain can only shrink as others are picked, so a stale gain is an upper bound and
// only the highest need recomputing. The picks equal those of the plain greedy method.
#pragma once

#include <vector>

#include "kernels/core/progress.hpp"
#include "kernels/visibility/bitmaps.hpp"

namespace terracast::kernels {

struct SitingJob {
    /// The weight of each cell of the bitmaps: finite, and not negative.
    GridView<const double> worth;
    std::size_t most_picks = 0;
    double enough = 1;  ///< The share of the total weight at which picking stops.
};

struct Pick {
    std::size_t candidate = 0;
    double added = 0;
    double coverage = 0;  ///< The share of the total weight seen by this and earlier picks.
};

/// Returns the picks in order. Ties go to the first candidate, and picking ends when none adds
/// anything. Needs 8 bytes per cell.
std::vector<Pick> pick_greedily(const Bitmaps& candidates, const SitingJob& job,
                                Progress& progress);

}  // namespace terracast::kernels
