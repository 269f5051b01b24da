#pragma once

#include "engine/geodesy/coordinates.hpp"
#include "engine/io/vector/shape.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

/// Of a cell's four neighbours, and at least 0.
double highest_beside(Cell cell, GridView<const double> values);

/// Where the values, interpolated linearly between the cells' centres, are above a positive level:
/// valid polygons, or no shape. NaN is nodata, and lies outside.
Shape area_above(GridView<const double> values, const GeoTransform& grid, double level,
                 Progress& progress);

/// Along the edges of the cells that are 1, where the others are 0.
Shape outline_of(GridView<const std::uint8_t> marks, const GeoTransform& grid, Progress& progress);

}  // namespace terracast::io
