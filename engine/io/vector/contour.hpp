#pragma once

#include "engine/geodesy/coordinates.hpp"
#include "engine/io/vector/shape.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

/// Returns the highest value among a cell's four neighbours, and at least 0.
double highest_beside(Cell cell, GridView<const double> values);

/// Returns valid polygons, or no shape, where the values are above a positive `level`. Values are
/// interpolated linearly between the cells' centres. NaN is nodata, and lies outside.
Shape area_above(GridView<const double> values, const GeoTransform& grid, double level,
                 Progress& progress);

/// Polygonises the cells that are 1, along their edges. All other cells must be 0.
Shape outline_of(GridView<const std::uint8_t> marks, const GeoTransform& grid, Progress& progress);

/// The same for the cells of each number from 1 to `count`. Every one must have some.
std::vector<Shape> outlines_of(GridView<const int> numbers, int count, const GeoTransform& grid,
                               Progress& progress);

}  // namespace terracast::io
