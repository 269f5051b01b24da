// Writes into an existing GeoPackage, which may hold the user's own data.
#pragma once

#include "engine/io/files/overwrite.hpp"

namespace terracast::io {

/// Refuses an SQLite file that has a journal beside it. SQLite would apply the journal to a new
/// file of the same name, and corrupt it.
void check_not_in_use(const OutputFile& output);

/// Decides whether a layer replaces the whole GeoPackage, which it does only if nothing else is in
/// it. Refuses a file that is locked or cannot be opened, and a layer that may not be replaced.
Placement check_layer(const OutputFile& output, const WriteRules& rules);

/// Refuses a file that is locked, cannot be opened, or has more than one table.
void check_only_raster(const OutputFile& output);

/// Copies the one layer of `staged` into the output's file, in one transaction, in place of the
/// layer that it replaces.
void copy_into_geopackage(const StagedFile& staged, const OutputFile& output);

}  // namespace terracast::io
