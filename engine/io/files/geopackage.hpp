// Writes into a GeoPackage that exists, and may hold anything of the user's.
#pragma once

#include "engine/io/files/overwrite.hpp"

namespace terracast::io {

/// Refuses an SQLite file that has a journal beside it. SQLite would apply that to a new file of
/// the same name, and corrupt it.
void check_not_in_use(const OutputFile& output);

/// Refuses a file that is locked or cannot be opened, and a layer that may not be replaced. The
/// whole file is replaced only if nothing else is in it.
Placement check_layer(const OutputFile& output, const WriteRules& rules);

/// Refuses a file that is locked, cannot be opened, or has more than one table.
void check_only_raster(const OutputFile& output);

/// Copies the one layer of `staged` into the output's file, in one transaction, in place of the
/// layer that it replaces.
void copy_into_geopackage(const StagedFile& staged, const OutputFile& output);

}  // namespace terracast::io
