// Sight lines that know no shortcut of the grid's. They walk GeographicLib's geodesic on WGS 84
// from the exact point, and ask PROJ where each waypoint lies.
#pragma once

#include <functional>

#include "tests/reference/surface.hpp"

namespace terracast::reference {

struct Degrees {
    double longitude = 0;
    double latitude = 0;
};

struct Earth {
    /// Both count from the first cell's centre.
    std::function<Degrees(double col, double row)> degrees_at;
    std::function<Waypoint(Degrees)> on_grid;
    double spacing = 0;  ///< Of waypoints, in metres.

    std::vector<Waypoint> path_along(Waypoint from, double azimuth, double metres) const;
    std::vector<Waypoint> path_between(Waypoint from, Waypoint to) const;

    /// (1 - refraction) / 2R for light, with the Gaussian radius at that place.
    double drop_per_square_metre(Waypoint at) const;

    /// By how much the ground at `target` is too low to be seen. Negative if it is seen.
    double margin(const Heights& ground, Waypoint observer, double eye_height,
                  Waypoint target) const;
};

}  // namespace terracast::reference
