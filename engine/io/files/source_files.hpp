// The files that a dataset reads: no output may replace one, and a checkpoint depends on them.
#pragma once

#include <string>
#include <vector>

class GDALDataset;

namespace terracast::io {

/// A wildcard layer name, for a file behind a VRT, which may read any of the file's layers.
inline constexpr const char* any_layer = "*";

/// Lists the dataset's own files, and those of every source behind it, at any depth.
std::vector<std::string> files_of(GDALDataset& dataset);

/// Returns a fingerprint that changes whenever the file could change a result, or an empty string
/// if the file is absent or cannot affect one. Mostly it is the size and modification time, but
/// statistics and overviews, which GDAL keeps in sidecar files and in a VRT itself, are ignored.
std::string state_of(const std::string& file);

}  // namespace terracast::io
