// The viewshed on a grid where lines are straight: double precision, and every crossing. It shares
// no code with the kernels. geodesic.hpp has the lines of the real Earth.
#pragma once

#include <limits>

#include "tests/reference/surface.hpp"

namespace terracast::reference {

struct Viewshed {
    Heights ground;
    Heights surface;          ///< What blocks.
    double observer_col = 0;  ///< Whole, for R2.
    double observer_row = 0;
    double east_per_col = 1;
    double north_per_col = 0;
    double east_per_row = 0;
    double north_per_row = -1;
    double eye_height = 0;
    double target_height = 0;
    double drop_per_square_metre = 0;
    double min_distance = 0;
    double max_distance = std::numeric_limits<double>::infinity();
    double azimuth_start = 0;
    double azimuth_end = 360;
    double min_pitch = -90;
    double max_pitch = 90;

    bool in_view(int col, int row) const;

    /// Margins are not cut off at zero: the lower, the more clearly a cell is seen.
    double r3_margin(int col, int row) const;
    double r2_margin(int col, int row, int reach) const;
    double source_margin(int col, int row) const;

    /// Along the line to the target's top. Infinite where there is nothing of the kind.
    struct Passage {
        double clearance = std::numeric_limits<double>::infinity();
        double fresnel_share = clearance;
        double first_blocker = clearance;  ///< Metres.
    };
    Passage passage(int col, int row, double wavelength) const;

    /// Square metres, by ring sectors along that many rays. For north-up square cells.
    double area_along_rays(int directions) const;

private:
    double distance(double cols, double rows) const;
    double drop(double distance) const;
    double eye() const;
    double screening_at(int col, int row) const;
};

}  // namespace terracast::reference
