// What this family hands to fill(). total-inl.hpp and clearance-inl.hpp answer them.
#pragma once

#include "kernels/viewshed/total.hpp"

namespace terracast::kernels {

struct TotalViewshedTask {
    Outlook outlook;
    Fan fan;
    TotalViewshedJob job;
    GridView<float> areas;  ///< Added to.
};

/// A line to each cell of the grids.
struct ClearanceTask {
    /// Nodata where there is no line.
    struct End {
        GridView<const float> col;
        GridView<const float> row;
        GridView<const float> height;
    };

    GridView<const float> ground;
    Terrain terrain;
    End from;
    End to;
    GridView<const float> drop;

    GridView<float> metres;
    GridView<float> per_radius;
    GridView<float> first_blocker;
    GridView<float> last_blocker;
};

}  // namespace terracast::kernels
