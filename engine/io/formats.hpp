// What this build of GDAL can read, for a client whose own GDAL may read more.
#pragma once

#include <string>
#include <vector>

namespace terracast::io {

/// True if the source can be reached, and a driver takes it for its own.
bool is_recognised(const std::string& source);

/// Returns the raster itself if it cannot be opened. Of a mosaic, it tries one source of each
/// format and file system, and returns those that cannot.
std::vector<std::string> unreadable_parts(const std::string& raster);

}  // namespace terracast::io
