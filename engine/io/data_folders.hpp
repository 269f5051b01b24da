// Where GDAL and PROJ find their data and their drivers. Call these before any other use of either.
#pragma once

#include <string>
#include <vector>

namespace terracast::io {

/// The folder above the running program's own.
std::string program_prefix();

/// If `prefix` is that of a package with its own libraries, such as the archive or the wheel, makes
/// them use its data, whatever the environment says.
void use_bundled_data(const std::string& prefix);

/// Adds folders in which PROJ looks for datum grids. They come after its own, since one may hold
/// the database of another version.
void add_grid_folders(const std::vector<std::string>& folders);

}  // namespace terracast::io
