#include "engine/tools/risk/terrain.hpp"

#include <algorithm>

#include "engine/io/vector/features.hpp"
#include "engine/io/vector/rasterize.hpp"
#include "engine/text.hpp"
#include "kernels/risk/risk.hpp"

namespace terracast::risk {

namespace {

bool is_class(double value) {
    return value >= 1 && value <= kernels::terrain_classes && value == std::floor(value);
}

}  // namespace

TerrainReader::TerrainReader(const RasterInput& input, const io::InputGrid& inputs)
    : grid_(inputs.grid()), warn_(inputs.context().warn) {
    if (io::is_vector(input)) {
        polygons_ = inputs.read_features(input.path, "terrain", io::Keep::near_grid);
    } else {
        raster_ = inputs.open_values(input, "terrain");
    }
}

Grid<std::uint8_t> TerrainReader::from_raster(const io::ValueReader& raster,
                                              Progress& progress) const {
    Grid<std::uint8_t> classes(grid_.cols, grid_.rows, 0);
    const auto check = [&](double value) {
        if (is_class(value)) return value;
        throw InputError("`terrain` {} holds {}. Its classes must be 1 to {}, or nodata.",
                         raster.name(), value, kernels::terrain_classes);
    };
    const auto take = [&](Window window, GridView<const double> values) {
        for_each_cell(values, window, [&](Cell cell, double value) {
            if (value > 0) classes[cell] = static_cast<std::uint8_t>(value);
        });
    };
    raster.read_onto(grid_, io::ValueReader::Meaning::classes, check, take, progress);
    return classes;
}

Grid<std::uint8_t> TerrainReader::from_polygons(Progress& progress) const {
    const std::size_t column =
        polygons_.required(polygons_.column("terrain") ? "terrain" : "class", "a field terrain");
    std::vector<double> classes;
    for (const io::Row& row : polygons_.rows) {
        classes.push_back(to_number(row.cells[column]).value_or(0));
        if (is_class(classes.back())) continue;
        throw polygons_.bad_cell(row, column,
                                 fmt::format("must be 1 to {}", kernels::terrain_classes));
    }
    return io::rasterize_polygons(polygons_, classes, grid_, progress);
}

Grid<std::uint8_t> TerrainReader::read(Progress& progress) const {
    Grid<std::uint8_t> classes =
        raster_ ? from_raster(*raster_, progress) : from_polygons(progress);
    const std::span<std::uint8_t> cells = classes.view().cells();
    const double unknown =
        static_cast<double>(std::ranges::count(cells, 0)) / static_cast<double>(cells.size());
    if (unknown == 1) {
        throw InputError("`terrain` has no class within {}. Check its CRS.", grid_.describe());
    }
    if (raster_ && unknown > 0.05) {
        warn_(
            fmt::format("`terrain` has no class on {:.0f}% of the grid, which is taken as class 1.",
                        100 * unknown));
    }
    for (std::uint8_t& value : cells) value = value > 0 ? value - 1 : 0;
    return classes;
}

}  // namespace terracast::risk
