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

    /// The DEM's column at each longitude and reduced latitude, and below those its row. Nodata
    /// where the projection has no value. No grid means that no line is long enough to need it.
    GridView<const float> forward;
    float middle_longitude = 0;  ///< Of `forward`, in radians.
    int first_latitude = 0;      ///< Of `forward`, in nodes north of the equator.

    /// The x, y and z of evenly spaced places from one edge of the DEM to the other, one below the
    /// other.
    GridView<const float> inverse;
    float nodes_per_col = 0;
    float nodes_per_row = 0;

    float polar_radius = 0;  ///< m
    float flattening = 0;

    /// If columns are evenly spaced meridians and rows parallels: the columns in a turn. Else 0.
    float cols_per_turn = 0;
    int period = 0;       ///< The same in whole columns, if the DEM goes around the globe.
    float tolerance = 0;  ///< Cells by which one parabola may stray before a line is split.

    Window dem;   ///< All its cells.
    Cell origin;  ///< The DEM's cell at which the kernel's grid of heights starts.

    constexpr explicit operator bool() const { return static_cast<bool>(forward); }
};

/// A projection whose tables are on a device. Those on the host must outlive it.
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
