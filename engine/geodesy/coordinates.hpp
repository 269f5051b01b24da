// Places and rectangles on the map. x is the easting or longitude, whatever a CRS's axis order.
#pragma once

#include <array>
#include <string>

#include "kernels/core/grid.hpp"

namespace terracast {

struct Coordinates {
    double x = 0;
    double y = 0;
};

struct Bounds {
    double x_min = 0;
    double x_max = 0;
    double y_min = 0;
    double y_max = 0;
};

constexpr Bounds enclosing(Bounds a, Bounds b) {
    return {std::min(a.x_min, b.x_min), std::max(a.x_max, b.x_max), std::min(a.y_min, b.y_min),
            std::max(a.y_max, b.y_max)};
}

constexpr bool meet(Bounds a, Bounds b) {
    return a.x_min <= b.x_max && b.x_min <= a.x_max && a.y_min <= b.y_max && b.y_min <= a.y_max;
}

/// A point as users give it. If `crs` is empty, it is in the input's CRS. The same
/// holds for Extent.
struct Point {
    Coordinates at;
    std::string crs;
};

struct Extent {
    Bounds bounds;
    std::string crs;
};

/// The affine transform from columns and rows, counted from the first cell's outer corner, to map
/// coordinates. The members are in GDAL's order.
struct GeoTransform {
    double x = 0;
    double x_per_col = 1;
    double x_per_row = 0;
    double y = 0;
    double y_per_col = 0;
    double y_per_row = 1;

    static GeoTransform from_gdal(const std::array<double, 6>& n) {
        return {n[0], n[1], n[2], n[3], n[4], n[5]};
    }
    std::array<double, 6> to_gdal() const {
        return {x, x_per_col, x_per_row, y, y_per_col, y_per_row};
    }

    double determinant() const { return x_per_col * y_per_row - x_per_row * y_per_col; }

    Coordinates to_map(double col, double row) const {
        return {x + col * x_per_col + row * x_per_row, y + col * y_per_col + row * y_per_row};
    }

    /// Converts map coordinates to a fractional column (x) and row (y).
    Coordinates to_grid(Coordinates at) const {
        return {((at.x - x) * y_per_row - (at.y - y) * x_per_row) / determinant(),
                ((at.y - y) * x_per_col - (at.x - x) * y_per_col) / determinant()};
    }

    GeoTransform starting_at(Window window) const {
        const Coordinates corner = to_map(window.col, window.row);
        return {corner.x, x_per_col, x_per_row, corner.y, y_per_col, y_per_row};
    }
};

}  // namespace terracast
