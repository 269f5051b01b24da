// A DEM's map projection as two tables, so that kernels can follow long geodesics without PROJ.
//
// Places on the globe are unit vectors on Bessel's auxiliary sphere: they have the true longitude
// and the reduced latitude, in the Earth-fixed axes of sites.hpp. Each table is smooth across the
// poles and the date line, so cubic interpolation is as exact as a float: to about 2 m.
#pragma once

#include <numbers>

#include "kernels/core/mirror.hpp"

namespace terracast::kernels {

struct Projection {
    /// Nodes of `forward` lie half a degree apart.
    static constexpr int nodes_per_turn = 720;
    static constexpr float nodes_per_radian = nodes_per_turn / (2 * std::numbers::pi);

    /// Two stacked tables: the DEM's column, then its row, at each longitude and reduced latitude.
    /// Nodata where the projection has no value. Null if no line is long enough to need it.
    GridView<const float> forward;
    float middle_longitude = 0;  ///< The longitude of the middle of `forward`, in radians.
    /// The latitude of the first row of `forward`, in nodes north of the equator.
    int first_latitude = 0;

    /// Three stacked tables: the x, y and z of evenly spaced points from one edge of the DEM
    /// to the other.
    GridView<const float> inverse;
    float nodes_per_col = 0;
    float nodes_per_row = 0;

    float polar_radius = 0;  ///< m
    float flattening = 0;

    /// Columns per 360 degrees, if columns are evenly spaced meridians and rows are
    /// parallels. Otherwise 0.
    float cols_per_turn = 0;
    int period = 0;       ///< `cols_per_turn` in whole columns, if the DEM goes around the globe.
    float tolerance = 0;  ///< Cells by which one parabola may stray before a line is split.

    Window dem;   ///< The window of the whole DEM.
    Cell origin;  ///< The DEM's cell at which the kernel's grid of heights starts.

    constexpr explicit operator bool() const { return static_cast<bool>(forward); }
};

/// A Projection whose tables are mirrored on a device. The host's tables must outlive it.
class MirroredProjection {
public:
    MirroredProjection(Device device, const Projection& host)
        : forward_(device, host.forward), inverse_(device, host.inverse), view_(host) {
        view_.forward = forward_.view();
        view_.inverse = inverse_.view();
    }

    const Projection& view() const { return view_; }

private:
    Mirror<const float> forward_;
    Mirror<const float> inverse_;
    Projection view_;
};

}  // namespace terracast::kernels
