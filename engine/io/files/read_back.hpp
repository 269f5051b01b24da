// Checks a file that has just been written, since GDAL does not report every failure.
#pragma once

#include <string>
#include <vector>

#include "engine/io/gdal.hpp"

namespace terracast::io {

/// True for a GeoTIFF whose creation options are known to be lossless.
bool is_plain_geotiff(std::string_view format, const std::vector<std::string>& creation_options);

/// Throws unless every block of a plain GeoTIFF is on the disk. Messages call it `destination`.
void check_every_block(const std::string& path, const std::string& destination);

/// Throws unless the file at `path` holds all of `source`.
void check_written(GDALDataset& source, const std::string& path, const std::string& destination,
                   std::string_view format, const std::vector<std::string>& creation_options,
                   Progress& progress, const Warn& warn);

}  // namespace terracast::io
