#include "tests/support/geodesic_runs.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "engine/tools/visibility/viewshed.hpp"

namespace terracast::test {

Errors errors_of(const Grid<float>& heights, const Georeference& grid,
                 const reference::Earth& earth, reference::Waypoint observer, double eye_height,
                 int stride, Device device) {
    auto options = options_on<ViewshedOptions>(heights, grid, device);
    options.observer = {grid.transform.to_map(observer.col + 0.5, observer.row + 0.5)};
    options.observer_height = eye_height;
    options.required_height.in_memory = true;
    const Summary summary = viewshed(options);
    EXPECT_EQ(summary.warnings, std::vector<std::string>{});
    const auto required = std::get<GridView<const float>>(
        std::get<Raster>(summary.outputs.at("required_height")).cells);

    const reference::Heights ground = reference_heights(heights.view());
    Errors errors;
    for (int index = 0; index < grid.window().size(); index += stride) {
        const Cell cell{index % grid.cols, index / grid.cols};
        if (std::isnan(heights[cell])) continue;
        const double truth = std::max(
            0.0, earth.margin(ground, observer, eye_height, {1.0 * cell.col, 1.0 * cell.row}));
        errors.seen += truth <= 2 ? 1 : 0;
        errors.wrong += (truth <= 2) != (required[cell] <= 2) ? 1 : 0;
        if (truth < 200) {
            errors.metres = std::max(errors.metres, std::abs(required[cell] - truth));
        }
    }
    return errors;
}

}  // namespace terracast::test
