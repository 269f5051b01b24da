// Cuts a track into flights, and takes the noise out of them.
#pragma once

#include "engine/tools/risk/tracks/tracks.hpp"
#include "kernels/risk/location.hpp"

namespace terracast::risk {

struct TrackPoint {
    kernels::Vector2 at;
    double second = 0;
    double altitude = 0;  ///< In the table's unit. NaN if it is unknown.
};

/// Points in the order flown, from about 150 to 300 m apart.
using Polyline = std::vector<TrackPoint>;

struct Flight {
    double first_second = 0;
    std::size_t fixes = 0;
    int facts = 0;  ///< An index into Tracks::facts: of those in its fixes, the fullest.
    /// Its positions keep jumping, as those of several aircraft under one name do.
    bool is_mixed = false;
    /// The stretches in which it moved at flying speed. A stop or a jump lies between them.
    std::vector<Polyline> stretches;
};

/// Sorts the fixes by time, and starts a new flight after each silence of over ten minutes.
std::vector<Flight> flights_of(Track track, const std::vector<FlightFacts>& facts);

}  // namespace terracast::risk
