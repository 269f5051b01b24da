// Checks a file that has just been written, since GDAL's word for it is not enough.
#pragma once

#include <string>
#include <vector>

#include "engine/io/gdal.hpp"

namespace terracast::io {

/// Throws unless the file at `path` holds all of `source`. Messages call it `destination`.
void check_written(GDALDataset& source, const std::string& path, const std::string& destination,
                   std::string_view format, const std::vector<std::string>& creation_options,
                   const Warn& warn);

}  // namespace terracast::io
