// Assigns objects to tracks, given the cost of each pair that is possible.
#pragma once

#include <vector>

#include "kernels/core/progress.hpp"

namespace terracast::kernels::tracking {

struct Candidate {
    int object;
    double cost;
};

/// The candidates of each track, one track after the other.
struct Candidates {
    int objects = 0;
    std::vector<int> starts{0};
    std::vector<Candidate> all;

    int tracks() const { return static_cast<int>(starts.size()) - 1; }
};

// These return each track's object, or -1.

/// Makes the sum of the costs least, with `unlinked` for each track that gets none, by shortest
/// augmenting paths (Jonker and Volgenant 1987). A search stays within the pairs that are connected
/// to its track, and ends within the cost `unlinked`, so large groups are no dearer than small
/// ones.
std::vector<int> optimal_assignment(const Candidates& candidates, double unlinked,
                                    Progress& progress);

/// Takes pairs from the cheapest up while both ends are free. Ties go to the earlier track, and
/// then to the earlier object.
std::vector<int> nearest_assignment(const Candidates& candidates);

}  // namespace terracast::kernels::tracking
