#pragma once

#include "engine/io/height_reader.hpp"

namespace terracast::io {

/// Reads a raster onto another grid, with nodata where it does not reach. Cells that line up are
/// copied; otherwise they are interpolated, and finer ones averaged.
/// A cell that is partly void counts that part as `under_voids`, or as 0 if that is no grid.
Grid<float> read_aligned(HeightReader& reader, const Georeference& onto,
                         GridView<const float> under_voids, Progress& progress, const Warn& warn);

}  // namespace terracast::io
