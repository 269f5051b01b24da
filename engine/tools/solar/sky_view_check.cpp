#include "engine/tools/solar/sky_view_check.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace terracast::solar {

namespace {

constexpr std::int64_t samples = 200;

/// Largest mean difference in sky view that gives no warning. Sky views from 16 directions or more
/// stay well within it.
constexpr double tolerance = 0.01;

/// Returns an evenly spread sample of the target cells that have both a sky view and a height.
std::vector<Cell> sample_of(GridView<const float> given, const kernels::RaySetup& setup) {
    const auto known = std::ranges::count_if(given.cells(), [](float share) { return share >= 0; });
    const std::int64_t stride = known / samples | 1;
    std::vector<Cell> cells;
    std::int64_t passed = 0;
    for (int row = 0; row < given.rows; ++row) {
        for (int col = 0; col < given.cols; ++col) {
            const Cell cell{setup.targets.col + col, setup.targets.row + row};
            if (std::isnan(given[{col, row}] + setup.heights[cell])) continue;
            if (passed++ % stride == 0) cells.push_back(cell);
        }
    }
    return cells;
}

}  // namespace

void check_sky_view(GridView<const float> given, kernels::RaySetup setup,
                    const kernels::SkyViewJob& job, Progress& progress, const Warn& warn) {
    const std::vector<Cell> cells = sample_of(given, setup);
    if (cells.empty()) return;
    const Grid<float> listed = kernels::listed(cells);
    setup.listed = listed.view();
    Grid<float> own(listed.cols(), 1);
    kernels::RayCaster caster(setup, {}, progress);
    kernels::sky_view(caster, job, own.view(), {});

    double apart = 0;
    for (int index = 0; const Cell cell : cells) {
        apart += std::abs(own[{index++, 0}] - given[setup.targets.local(cell)]) /
                 static_cast<double>(cells.size());
    }
    if (apart <= tolerance) return;
    warn(fmt::format(
        "`sky_view` differs from this DEM's own by {:.3f} on average. Unless that is meant, make "
        "it from the same DEM with the definition tilted, and the same `receiver` and "
        "`max_distance`.",
        apart));
}

}  // namespace terracast::solar
