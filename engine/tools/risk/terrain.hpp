// The terrain class of each crash cell.
#pragma once

#include "engine/io/raster/value_reader.hpp"
#include "engine/io/table/read_table.hpp"

namespace terracast::risk {

class TerrainReader {
public:
    TerrainReader(const RasterInput& input, Georeference grid, const io::InputContext& context);

    std::vector<std::string> files() const { return raster_ ? raster_->files() : polygons_.files; }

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
