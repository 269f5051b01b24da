// Helpers for longitudes, which wrap every 360 degrees.
#pragma once

#include <cmath>

#include "engine/geodesy/coordinates.hpp"

namespace terracast {

/// Returns the multiple of 360 degrees that, added to `longitude`, brings it nearest to `other`.
inline double turns_between(double longitude, double other) {
    return 360 * std::round((other - longitude) / 360);
}

/// Makes a box that crosses the antimeridian run on past 180 degrees. PROJ gives such a box with
/// x_max < x_min.
inline Bounds unwrapped(Bounds area) {
    if (area.x_max < area.x_min) area.x_max += 360;
    return area;
}

}  // namespace terracast
