#pragma once

#include "engine/io/height_reader.hpp"

namespace terracast::io {

/// What the void part of a cell counts as: the grid's value there if there is a grid, or else the
/// plain value. NaN gives the cell the mean of its known parts.
struct UnderVoids {
    GridView<const float> grid;
    float value = 0;
};

/// Reads a raster onto another grid, with nodata where it does not reach. Cells that line up are
/// copied; otherwise they are interpolated, and finer ones averaged.
Grid<float> read_aligned(HeightReader& reader, const Georeference& onto, UnderVoids under_voids,
                         Progress& progress, const Warn& warn);

/// Likewise for a part of that grid, with no warning. A cell's value does not depend on the part.
Grid<float> read_aligned(HeightReader& reader, const Georeference& onto, Window part,
                         float under_voids, Progress& progress);

}  // namespace terracast::io
