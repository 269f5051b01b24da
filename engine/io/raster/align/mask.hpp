// Which cells of a DEM to compute: from a raster, or from polygons.
#pragma once

#include <optional>

#include "engine/io/raster/read/height_reader.hpp"
#include "engine/io/table/read_table.hpp"

namespace terracast::io {

class MaskReader {
public:
    MaskReader(std::string parameter, HeightReader raster);

    /// The polygons must be in the CRS of the grids that they are read onto.
    MaskReader(std::string parameter, InputTable polygons)
        : parameter_(std::move(parameter)), polygons_(std::move(polygons)) {}

    /// True if the mask's polygons reach more than one cell beyond `grid`.
    bool reaches_beyond(const Georeference& grid) const;

    /// A window of `grid` outside which nothing is marked.
    Window window_on(const Georeference& grid) const;

    /// Returns 1 on the cells that are mostly marked, or whose centres lie in a polygon, and 0
    /// elsewhere. Throws InputError if no cell is marked.
    Grid<float> read(const Georeference& onto, Progress& progress);

    /// Reads the mask for `part` of the grid, which need not have any marked cell.
    Grid<float> read(const Georeference& onto, Window part, Progress& progress);
    InputError marks_nothing_in(const Georeference& grid) const;

private:
    std::string parameter_;
    std::optional<HeightReader> raster_;
    InputTable polygons_;
};

}  // namespace terracast::io
