// A Viewpoint prepared for the inner loops: single precision, with sines and cosines for angles.
#pragma once

#include "kernels/visibility/viewshed.hpp"

namespace terracast::kernels {

/// The sine and cosine of an azimuth, a pitch or a longitude.
struct GridDirection {
    float sin = 0;
    float cos = 1;
};

struct FieldOfView {
    bool is_whole = true;  ///< True if none of the limits below narrows the view.
    float min_distance_squared = 0;
    float max_distance_squared = infinity;
    bool has_angles = false;  ///< True if an azimuth or pitch limit narrows the view.
    bool wide_sector = true;  ///< True if the azimuth sector exceeds 180 degrees.
    GridDirection azimuth_start;
    GridDirection azimuth_end;
    GridDirection min_pitch;
    GridDirection max_pitch;
};

struct Scene {
    GridView<const float> ground;
    /// The heights that block lines: the ground itself, or the screening.
    GridView<const float> surface;
    /// The extent of `ground` and `surface`. With a GroundSector it is wider than their stride.
    Window cells;
    Window targets;
    Cell observer;
    float observer_cols = 0;  ///< The eye's offset from the centre of the observer's cell.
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
    int reach = 0;  ///< Cells along either axis from the observer to the farthest target, or more.
    Bend bend;
    Projection projection;
    GridDirection longitude;  ///< The observer's longitude.
    int period = 0;

    constexpr bool screened() const { return surface.data != ground.data; }
};

Scene make_scene(const DeviceDem& dem, const Viewpoint& viewpoint);

}  // namespace terracast::kernels
