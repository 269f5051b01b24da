// Finds where a route leaves its runway. A landing is treated as a departure in reverse.
#pragma once

#include "engine/tools/risk/airport/routes.hpp"

namespace terracast::risk {

struct Departure {
    std::vector<kernels::Leg> legs;  ///< The whole route, ordered away from the runway.
    std::size_t leaving = 0;         ///< The index of the leg on which the route leaves the runway.
};

/// Finds where `route` leaves `runway` towards `heading`, which is the runway's heading or its
/// opposite. The route may be drawn either way, and may include taxiing. If it does not leave that
/// way, throws an InputError whose text is meant to follow the route's name.
Departure departure_of(const Route& route, const Runway& runway, kernels::Vector2 heading,
                       double tolerance);

}  // namespace terracast::risk
