// Moves counts to another grid by the areas that the cells share, so that totals are kept.
#pragma once

#include "engine/geodesy/coordinates.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::io {

/// True if neither grid is rotated: the rows of both run along the map's x axis.
bool are_parallel(const GeoTransform& a, const GeoTransform& b);

/// Adds `counts` to `sums` by area of overlap, for unrotated grids in one CRS. GDAL's warper, which
/// clips each cell as a polygon, takes many times as long.
void apportion(GridView<const double> counts, const GeoTransform& from, GridView<double> sums,
               const GeoTransform& onto);

}  // namespace terracast::io
