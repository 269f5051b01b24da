// Finds where a route leaves its runway. A landing is a departure backward.
#pragma once

#include "engine/tools/risk/airport/routes.hpp"

namespace terracast::risk {

struct Departure {
    std::vector<kernels::Leg> legs;  ///< The whole route, in the order in which it leaves.
    std::size_t leaving = 0;         ///< The leg that takes it off the runway.
};

/// `heading` is the runway's, or its opposite. The route may be drawn either way, and may include
/// taxiing. One that does not leave so is an InputError that reads on from the route's name.
Departure departure_of(const Route& route, const Runway& runway, kernels::Place heading,
                       double tolerance);

}  // namespace terracast::risk
