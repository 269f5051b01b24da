// Finds where a route leaves its runway. A landing is treated as a departure in reverse.
#pragma once

#include "engine/tools/risk/airport/alignment.hpp"
#include "engine/tools/risk/airport/routes.hpp"

namespace terracast::risk {

struct Departure {
    std::vector<kernels::Leg> legs;  ///< The whole route, ordered away from the runway.
    std::size_t leaving = 0;         ///< The index of the leg on which the route leaves the runway.
};

/// Finds where `route` leaves `runway` in that phase. The route may be drawn either way, and may
/// include taxiing. One that stops short on the runway's axis is joined to the runway. If it does
/// not fit, or fits another of the airport's runways better, throws an InputError whose text is
/// meant to follow the route's name.
Departure departure_of(const Route& route, const Runway& runway, Phase phase,
                       const Airport& airport, Tolerance tolerance);

}  // namespace terracast::risk
