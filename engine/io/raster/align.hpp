#pragma once

#include "engine/io/raster/height_reader.hpp"

namespace terracast::io {

/// What the void part of a cell counts as: the value there of a grid over the part, or else the
/// plain value. NaN gives the cell the mean of its known parts.
struct UnderVoids {
    GridView<const float> grid;
    float value = 0;
};

/// Reads a raster onto part of another grid, with nodata where it does not reach. Cells that line
/// up are copied; otherwise they are interpolated, and finer ones averaged. A cell's value does not
/// depend on the part.
Grid<float> read_aligned(HeightReader& reader, const Georeference& onto, Window part,
                         UnderVoids under_voids, Progress& progress);

/// Where that would lower narrow things.
void warn_if_lowered(HeightReader& reader, const Georeference& onto, const Warn& warn);

/// Where a raster's edge leaves out part of a grid.
void warn_if_partial(const std::string& name, const Georeference& raster, const Georeference& grid,
                     const Warn& warn);

}  // namespace terracast::io
