// Finds damage that GDAL would read past without an error. Messages call the file `name`.
#pragma once

#include "engine/io/gdal.hpp"

namespace terracast::io {

InputError unreadable(const std::string& name, const std::string& reason);

/// Refuses a raster that is cut off or lacks values, even if the cells that a job needs are there.
/// A mosaic's sources are not checked.
void check_whole(GDALRasterBand& band, const std::string& name, Progress& progress);

/// Verifies the checksums of a DEFLATE GeoTIFF's blocks in `window`. libtiff stops decoding once a
/// block is full, and so misses any damage that makes the block longer.
void check_blocks(GDALRasterBand& band, Window window, const std::string& name);

/// Refuses a damaged GeoPackage: one table of it, or all if `table` is empty. Other formats pass.
void check_database(GDALDataset& dataset, const std::string& table, const std::string& name,
                    Progress& progress);

}  // namespace terracast::io
