// A viewpoint in the form that the inner loops want: single precision, and no angles.
#pragma once

#include "kernels/visibility/viewshed.hpp"

namespace terracast::kernels {

/// The sine and cosine of an azimuth, a pitch or a longitude.
struct GridDirection {
    float sin = 0;
    float cos = 1;
};

struct FieldOfView {
    bool is_whole = true;  ///< Whether none of the following narrows the view.
    float min_distance_squared = 0;
    float max_distance_squared = infinity;
    bool has_angles = false;  ///< Whether an azimuth or a pitch does.
    bool wide_sector = true;  ///< More than half the circle.
    GridDirection azimuth_start;
    GridDirection azimuth_end;
    GridDirection min_pitch;
    GridDirection max_pitch;
};

struct Scene {
    GridView<const float> ground;
    GridView<const float> surface;  ///< What blocks: the ground itself, or the screening.
    Window cells;                   ///< Of those two. A sector's are wider than their stride.
    Window targets;
    Cell observer;
    float observer_cols = 0;  ///< From the centre of that cell.
    float observer_rows = 0;
    float observer_ground = 0;
    float observer_screening = 0;
    float eye_height = 0;
    float target_height = 0;
    float drop_per_square_metre = 0;
    float east_per_col = 0;
    float east_per_row = 0;
    float north_per_col = 0;
    float north_per_row = 0;
    FieldOfView view;
    int reach = 0;  ///< In cells along either axis, to the farthest target or beyond.
    Bend bend;
    Projection projection;
    GridDirection longitude;  ///< The observer's.
    int period = 0;

    constexpr bool screened() const { return surface.data != ground.data; }
};

Scene make_scene(const DeviceDem& dem, const Viewpoint& viewpoint);

}  // namespace terracast::kernels
