// Which targets lie within each observer's limits, and how far away.
#pragma once

#include <functional>

#include "engine/viewshed/observers.hpp"

namespace terracast::visibility {

struct Pair {
    std::size_t observer = 0;
    std::size_t target = 0;
    double metres = 0;  ///< The mean of the two ends' measures, so the same from either.
};

/// Calls `take` for each pair within the limits of distance and azimuth, by observer and then by
/// target. Within one layer, nobody is their own target.
void for_each_pair(const Observers& observers, const Observers& targets, Progress& progress,
                   const std::function<void(const Pair&)>& take);

bool is_within_pitch(const kernels::ViewLimits& limits, double metres_up, double metres_along);

}  // namespace terracast::visibility
