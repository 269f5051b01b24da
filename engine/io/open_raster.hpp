// Opens a user's raster, and refuses one that would give wrong values or places.
#pragma once

#include "engine/io/gdal.hpp"
#include "kernels/common/progress.hpp"

namespace terracast::io {

/// How messages refer to it: its quoted path, or else its parameter.
std::string name_of(const RasterInput& input, std::string_view parameter);

/// The input's band is there and holds real numbers. Each thread needs a dataset of its own.
GDALDatasetUniquePtr open_raster(const RasterInput& input, const std::string& name);

/// Refuses a file that is cut off, even if the cells that a job needs are there.
void check_whole(GDALRasterBand& band, const std::string& name, Progress& progress);

std::vector<std::string> files_of(GDALDataset& dataset);

/// With the input's CRS, if it gives one. It may have no CRS.
Georeference georeference_of(GDALDataset& dataset, const RasterInput& input,
                             const std::string& name);

/// The input's further nodata values, and the band's own.
std::vector<ValueRange> nodata_of(GDALRasterBand& band, const RasterInput& input);

/// The band that is 0 on its voids, if it has one. GDAL itself heeds only an alpha of integers.
GDALRasterBand* mask_of(GDALRasterBand& band);

/// Refuses a second raster of which a job would have to read more than `most` cells at a go.
void check_amount(const std::string& name, Window needed,
                  std::int64_t most = std::int64_t{1} << 35);

/// For a job's main raster. Refuses degrees with no CRS, and warns of other doubts.
void check_crs(const Georeference& grid, const std::string& name, const Warn& warn);

InputError unreadable(const std::string& name, const std::string& reason);

}  // namespace terracast::io
