// The total viewshed: known areas, the reference's rays, and the areas of exact viewsheds.
#include <cmath>
#include <numbers>

#include "kernels/visibility/total.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/field.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

class TotalViewshed : public OnEveryBackEnd {
protected:
    static Grid<float> areas_of(Field& field, const kernels::TotalViewshedJob& job,
                                Device on = device()) {
        Grid<float> areas = field.blank();
        kernels::RayCaster caster = field.caster(on);
        kernels::total_viewshed(caster, job, areas.view());
        return areas;
    }
};
TERRACAST_ON_EVERY_BACK_END(TotalViewshed);

TEST_P(TotalViewshed, OnALevelPlainIsTheDiscOfTheRangeOrOfTheHorizon) {
    Field field(Grid<float>(601, 601, 100), 30);
    field.setup.targets = {300, 300, 1, 1};
    field.setup.max_distance = 3000;
    // Each ray ends within half a step of the range, which is at most 1.4% of its area.
    const float disc = areas_of(field, {360, 0, 0})[{0, 0}];
    EXPECT_NEAR(disc / (std::numbers::pi * 9), 1, 0.014);
    const Grid<float> level(601, 601, 100);
    ViewshedJob job = plain_job(level, {300, 300});
    job.limits.max_distance = 3000.001;
    EXPECT_NEAR(disc, reference_for(job).area_along_rays(360) / 1e6, 0.002);

    field.setup.max_distance = infinity;
    field.setup.curvature = 6.0F / 7;
    const double horizon = std::sqrt(2 / standard_drop) + std::sqrt(0.5 / standard_drop);
    EXPECT_NEAR((areas_of(field, {360, 2, 0.5})[{0, 0}]),
                std::numbers::pi * horizon * horizon / 1e6, 0.2);
}

TEST_P(TotalViewshed, OfALoneCellIsItsArea) {
    Field field(typed_out({{nodata, nodata}, {5, nodata}}), 100);
    const Grid<float> areas = areas_of(field, {360, 2, 0});
    EXPECT_NEAR((areas[{0, 1}]), 0.01, 1e-5);
    EXPECT_TRUE(std::isnan(areas[{1, 1}]));
}

TEST_P(TotalViewshed, AgreesWithTheReferencesRays) {
    for (const bool rough : {true, false}) {
        const auto make = [&] {
            Grid<float> ground = rough ? hills(171, 93, 1) : towers(171, 93, 2);
            punch_voids(ground, 1);
            return ground;
        };
        const Grid<float> ground = make();
        Field field(make(), 30);
        field.setup.curvature = 6.0F / 7;
        field.setup.max_distance = rough ? infinity : 2000;
        const Grid<float> areas = areas_of(field, {104, 9, rough ? 0.0F : 3.0F});
        for (const Cell cell : field.sample(1571)) {
            ViewshedJob job = plain_job(ground, cell);
            job.eye_height = 9;
            job.target_height = rough ? 0 : 3;
            job.drop_per_square_metre = standard_drop;
            job.limits.max_distance = field.setup.max_distance;
            // The rays differ by up to 1e-5 radians, which may turn a sample or two that graze.
            const double expected = reference_for(job).area_along_rays(104) / 1e6;
            EXPECT_NEAR(areas[cell], expected, 0.003 * expected) << cell.col << "," << cell.row;
        }
    }
}

TEST_P(TotalViewshed, IsWithinThreePercentOfExactViewsheds) {
    const Grid<float> ground = hills(150, 110, 4);
    Field field(hills(150, 110, 4), 30);
    for (const auto& [eye, target] : {std::pair(1.7F, 0.0F), {0.0F, 1.7F}, {30.0F, 2.0F}}) {
        const Grid<float> areas = areas_of(field, {360, eye, target});
        const std::vector<Cell> cells = field.sample(101);
        double errors = 0;
        for (const Cell cell : cells) {
            ViewshedJob job = plain_job(ground, cell);
            job.eye_height = eye;
            job.target_height = target;
            const double exact =
                900e-6 *
                static_cast<double>(run(job, {}, Wanted::verdicts).count(kernels::verdict::seen));
            errors += std::abs(areas[cell] / exact - 1);
        }
        EXPECT_LT(errors / static_cast<double>(cells.size()), 0.03) << eye << " " << target;
    }
}

TEST_P(TotalViewshed, GivesTheCpusBitsInAnyPartOfTheGrid) {
    Field field(hills(90, 70, 5), {7, 0.0004, 0, 61, 0, -0.0003}, "EPSG:4326");
    field.setup.curvature = 6.0F / 7;
    const Grid<float> whole = areas_of(field, {100, 2, 1}, {});
    field.setup.targets = {13, 9, 41, 30};
    EXPECT_TRUE(same_cells(
        areas_of(field, {100, 2, 1}),
        terrain_from(41, 30, [&](int col, int row) { return whole[{col + 13, row + 9}]; })));
}

}  // namespace
}  // namespace terracast::test
