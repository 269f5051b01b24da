// Opens a user's raster, and refuses one that would give wrong values or places.
#pragma once

#include "engine/io/gdal.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

/// Returns the raster's name for messages: its quoted path, or else its parameter.
std::string name_of(const RasterInput& input, std::string_view parameter);

/// Opens a raster, or the only raster in an archive, and checks that the input's band exists and
/// holds real numbers. Each thread needs its own dataset.
GDALDatasetUniquePtr open_raster(const RasterInput& input, const std::string& name,
                                 Progress& progress);

/// Refuses a secondary raster if a job would have to read more than `most` of its cells at once.
void check_amount(const std::string& name, Window needed,
                  std::int64_t most = std::int64_t{1} << 35);

/// Checks the CRS of a job's main raster. Refuses degrees with no CRS, and warns of other doubts.
void check_crs(const Georeference& grid, const std::string& name, const Warn& warn);

}  // namespace terracast::io
