#pragma once

#include <cmath>

#include "kernels/core/grid.hpp"

namespace terracast {

/// Ground metres towards true east and true north.
struct GroundOffset {
    double east = 0;
    double north = 0;

    double length() const { return std::hypot(east, north); }
};

/// The local linear map from columns and rows to ground metres. It holds for any CRS, and for cells
/// that are oblong, rotated, mirrored or sheared.
struct GroundMetric {
    GroundOffset per_col{1, 0};
    GroundOffset per_row{0, -1};

    static GroundMetric north_up(double cell_size) { return {{cell_size, 0}, {0, -cell_size}}; }

    GroundOffset offset(double cols, double rows) const {
        return {cols * per_col.east + rows * per_row.east,
                cols * per_col.north + rows * per_row.north};
    }

    /// Converts a ground displacement to columns and rows.
    GridOffset on_grid(GroundOffset way) const {
        const double determinant = per_col.east * per_row.north - per_col.north * per_row.east;
        return {(way.east * per_row.north - way.north * per_row.east) / determinant,
                (way.north * per_col.east - way.east * per_col.north) / determinant};
    }

    /// Returns a cell's ground area in square metres.
    double cell_area() const {
        return std::abs(per_col.east * per_row.north - per_col.north * per_row.east);
    }

    /// Return how many columns, or rows, a circle of radius `metres` reaches from its centre.
    double cols_within(double metres) const { return metres * per_row.length() / cell_area(); }
    double rows_within(double metres) const { return metres * per_col.length() / cell_area(); }
};

}  // namespace terracast
