#pragma once

#include "engine/io/height_reader.hpp"

namespace terracast::io {

/// Reads a raster onto another grid, with nodata where it does not reach. Cells that line up are
/// copied; otherwise they are interpolated, and finer ones averaged.
Grid<float> read_aligned(HeightReader& reader, const Georeference& onto, Progress& progress);

}  // namespace terracast::io
