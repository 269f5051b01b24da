// The files that a dataset reads: no output may replace one, and a checkpoint depends on them.
#pragma once

#include <string>
#include <vector>

class GDALDataset;

namespace terracast::io {

/// The name of the layer that is read behind a VRT, which may be any in its file.
inline constexpr const char* any_layer = "*";

/// Its own, and those of every source behind it, at any depth.
std::vector<std::string> files_of(GDALDataset& dataset);

/// Text that changes whenever the file could change a result. Empty if it is absent or cannot.
/// Mostly that is its size and time. But GDAL also keeps statistics and overviews in side files and
/// in a VRT itself, and those change nothing.
std::string state_of(const std::string& file);

}  // namespace terracast::io
