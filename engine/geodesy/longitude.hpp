// Longitudes that differ by whole turns are one place.
#pragma once

#include <cmath>

#include "engine/geodesy/coordinates.hpp"

namespace terracast {

/// The degrees, in whole turns, that bring a longitude nearest to another.
inline double turns_between(double longitude, double other) {
    return 360 * std::round((other - longitude) / 360);
}

/// PROJ ends a box that crosses the antimeridian west of its start. This runs it on past 180.
inline Bounds unwrapped(Bounds area) {
    if (area.x_max < area.x_min) area.x_max += 360;
    return area;
}

}  // namespace terracast
