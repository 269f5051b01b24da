// The hexagonal lattice over a raster. It has the raster's columns, with odd rows half a cell east,
// and rows that are 0.866 cells apart. A hexagon and a cell each take the value of the other that
// lies under their centre, so a raster that goes there and back is unchanged.
#pragma once

#include <cmath>
#include <numbers>

#include "engine/geodesy/georeference.hpp"

namespace terracast::rules {

/// The number of rows is even, so that the lattice closes as a torus.
inline Georeference hexagons_over(Georeference grid) {
    const int rows = std::max(2 * static_cast<int>(std::lround(grid.rows / std::numbers::sqrt3)),
                              grid.rows + grid.rows % 2);
    const double spacing = static_cast<double>(grid.rows) / rows;
    grid.rows = rows;
    grid.transform.x_per_row *= spacing;
    grid.transform.y_per_row *= spacing;
    return grid;
}

/// Fills the first columns of `to` from the rows of `from` that lie under its own.
inline void resample_rows(GridView<const double> from, GridView<double> to) {
    for (int row = 0; row < to.rows; ++row) {
        const auto under =
            static_cast<int>((2 * std::int64_t{row} + 1) * from.rows / (2 * to.rows));
        std::copy_n(from.row(under), from.cols, to.row(row));
    }
}

}  // namespace terracast::rules
