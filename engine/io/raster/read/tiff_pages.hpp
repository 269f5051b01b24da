// The pages of a TIFF, in which microscopes and cameras keep their frames.
#pragma once

#include <string>
#include <vector>

#include "engine/io/gdal.hpp"

namespace terracast::io {

/// Returns a path that GDAL opens for each page, or none unless there are several.
std::vector<std::string> tiff_pages_of(GDALDataset& dataset);

}  // namespace terracast::io
