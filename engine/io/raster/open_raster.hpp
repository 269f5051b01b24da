// Opens a user's raster, and refuses one that would give wrong values or places.
#pragma once

#include "engine/io/gdal.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

/// How messages refer to it: its quoted path, or else its parameter.
std::string name_of(const RasterInput& input, std::string_view parameter);

/// The input's band is there and holds real numbers. Each thread needs a dataset of its own. An
/// archive stands for the one raster in it.
GDALDatasetUniquePtr open_raster(const RasterInput& input, const std::string& name,
                                 Progress& progress);

/// Refuses a second raster of which a job would have to read more than `most` cells at a go.
void check_amount(const std::string& name, Window needed,
                  std::int64_t most = std::int64_t{1} << 35);

/// For a job's main raster. Refuses degrees with no CRS, and warns of other doubts.
void check_crs(const Georeference& grid, const std::string& name, const Warn& warn);

}  // namespace terracast::io
