// Whole tools on made-up heights that are laid on the globe.
#pragma once

#include "engine/io/raster/raster.hpp"
#include "engine/io/table/table.hpp"
#include "kernels/core/device.hpp"
#include "tests/support/on_earth.hpp"

namespace terracast::test {

template <class Options>
Options options_on(const Grid<float>& heights, const Georeference& grid, Device device) {
    Options options;
    options.input.raster = {
        .cells = heights.view(), .transform = grid.transform, .crs = grid.crs.wkt()};
    options.input.z_unit = HeightUnit::metre;
    options.device = device.name();
    options.output.in_memory = true;
    return options;
}

template <class T>
const std::vector<T>& column_of(const Table& table, const char* name) {
    return std::get<std::vector<T>>(std::ranges::find(table, name, &Column::name)->values);
}

struct Errors {
    int seen = 0;
    int wrong = 0;
    double metres = 0;  ///< The most, among required heights of under 200 m.
};

/// Of a viewshed for targets of 2 m, against `earth` on every `stride`th cell.
Errors errors_of(const Grid<float>& heights, const Georeference& grid,
                 const reference::Earth& earth, reference::Waypoint observer, double eye_height,
                 int stride, Device device);

}  // namespace terracast::test
