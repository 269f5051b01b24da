// Reads a raster of any values onto another grid, in double precision.
#pragma once

#include "engine/io/raster/align/resampling.hpp"
#include "engine/io/raster/read/value_reader.hpp"

namespace terracast::io {

/// Returns the window that `onto` takes up in the raster, if their cells line up.
std::optional<Window> lined_up(const ValueReader& reader, const Georeference& onto);

/// Reads `part` of `onto` into the cells that start at `first`, `stride` a row. They are nodata
/// where the raster does not reach. A cell's value does not depend on `part`.
void read_resampled(const ValueReader& reader, const Georeference& onto, Resampling resampling,
                    Window part, double* first, int stride, const Warn& warn, Progress& progress);

}  // namespace terracast::io
