// Moves counts to another grid by the areas that the cells share, so that totals are kept.
#pragma once

#include "engine/geodesy/coordinates.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::io {

/// Whether the rows of both run along the map's x.
bool are_parallel(const GeoTransform& a, const GeoTransform& b);

/// Adds to `sums`, for parallel grids in one plane. GDAL's warper, which clips each cell as a
/// polygon, takes many times as long.
void share_out(GridView<const double> counts, const GeoTransform& from, GridView<double> sums,
               const GeoTransform& onto);

}  // namespace terracast::io
