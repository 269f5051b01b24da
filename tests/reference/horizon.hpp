// Slopes, horizons and sky views as docs/details/sunlight.md defines them: double precision, every
// crossing, no shortcuts. It shares no code with the kernels. Angles are degrees.
#pragma once

#include <limits>
#include <utility>

#include "tests/reference/geodesic.hpp"

namespace terracast::reference {

struct Plane {
    double tilt = 0;
    double azimuth = 0;  ///< The way it faces.
};

struct Horizon {
    double angle = -90;
    double distance = std::numeric_limits<double>::quiet_NaN();
};

struct SkyView {
    double tilted = 0;
    double horizontal = 0;
    double solid_angle = 0;
    double openness = 0;
};

/// One cell, and how the grid lies around it.
struct Lookout {
    const Heights* heights = nullptr;
    int col = 0;
    int row = 0;
    double east_per_col = 1;
    double north_per_col = 0;
    double east_per_row = 0;
    double north_per_row = -1;
    double receiver_height = 0;
    double drop_per_square_metre = 0;
    double max_distance = std::numeric_limits<double>::infinity();
    const Earth* earth = nullptr;  ///< If rays follow the geodesic, and not the grid.
    double wall_slope = 90;

    Plane slope() const;
    Horizon horizon(double azimuth) const;

    /// The horizon of the Earth itself, if the ground goes on level from the grid's edge.
    double dip(double azimuth) const;
    std::pair<double, double> cells_per_metre(double azimuth) const;
    SkyView sky_view(int directions, Plane receiver) const;
};

}  // namespace terracast::reference
