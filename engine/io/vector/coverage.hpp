// The exact share of each cell that polygons cover. GDAL's rasterising tests only the centres.
#pragma once

#include "engine/geodesy/coordinates.hpp"
#include "engine/io/vector/shape.hpp"

namespace terracast::io {

/// Returns the covered fraction of each cell in `window`. The polygons must be valid,
/// straight-sided and in the grid's CRS.
Grid<double> coverage_of(const Shape& polygons, const GeoTransform& grid, Window window);

}  // namespace terracast::io
