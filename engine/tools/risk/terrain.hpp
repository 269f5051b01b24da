// The terrain class of each crash cell.
#pragma once

#include "engine/io/input_grid.hpp"

namespace terracast::risk {

class TerrainReader {
public:
    TerrainReader(const RasterInput& input, const io::InputGrid& inputs);

    /// Reads each cell's terrain class, counted from 0 as in the kernels.
    Grid<std::uint8_t> read(Progress& progress) const;

private:
    Grid<std::uint8_t> from_raster(const io::ValueReader& raster, Progress& progress) const;
    Grid<std::uint8_t> from_polygons(Progress& progress) const;

    Georeference grid_;
    Warn warn_;
    std::optional<io::ValueReader> raster_;
    io::InputTable polygons_;
};

}  // namespace terracast::risk
