// On level ground a 2 m eye sees 5.46 km, whatever the CRS.
#include <cmath>
#include <numbers>

#include "engine/tools/visibility/viewshed.hpp"
#include "tests/support/back_ends.hpp"

namespace terracast::test {
namespace {

struct Spelling {
    const char* crs;
    Coordinates centre;
    Coordinates cell;  ///< 20 m by 20 m on the ground there, in the CRS's units.
};

constexpr double us_foot = 1200.0 / 3937;
// Metres in a degree at 60 N on WGS 84, and the metres of Web Mercator's map in one.
constexpr double along_parallel = 55'800.0;
constexpr double along_meridian = 111'412.3;
constexpr double mercator_degree = 6'378'137 * std::numbers::pi / 180;

constexpr std::array spellings{
    Spelling{"EPSG:32633", {500'000, 6'650'000}, {20 * 0.9996, 20 * 0.9996}},
    Spelling{"EPSG:2965", {328'083, 1'800'000}, {20 / us_foot, 20 / us_foot}},
    Spelling{"EPSG:3857",
             {1'000'000, 8'399'738},
             {20 * mercator_degree / along_parallel, 20 * 2 * mercator_degree / along_meridian}},
    Spelling{"EPSG:4326", {10, 60}, {20 / along_parallel, 20 / along_meridian}},
};

class LevelGround : public OnEveryBackEnd {};
TERRACAST_ON_EVERY_BACK_END(LevelGround);

TEST_P(LevelGround, ATwoMetreEyeSeesTheSameDiscInEveryCrs) {
    constexpr int middle = 300;
    const Grid<float> ground(2 * middle + 1, 2 * middle + 1, 35);
    for (const auto& [crs, centre, cell] : spellings) {
        for (const auto algorithm : {ViewshedAlgorithm::r3, ViewshedAlgorithm::r2}) {
            SCOPED_TRACE(crs);
            ViewshedOptions options;
            options.input.raster = {.cells = ground.view(),
                                    .transform = {centre.x - (middle + 0.5) * cell.x, cell.x, 0,
                                                  centre.y + (middle + 0.5) * cell.y, 0, -cell.y},
                                    .crs = crs,
                                    .unit = "m"};
            options.observer = {centre};
            options.observer_height = 2;
            options.algorithm = algorithm;
            options.device = device().name();
            options.output.in_memory = true;
            const Summary summary = viewshed(options);

            const double cells = summary.figures.at("seen_cells");
            EXPECT_NEAR(20 * std::sqrt(cells / std::numbers::pi), 5460, 15);
            EXPECT_NEAR(summary.figures.at("seen_km2"), cells * 400e-6, 0.02);
            const auto seen = std::get<1>(std::get<Raster>(summary.outputs.at("output")).cells);
            for (const Cell way : {Cell{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
                EXPECT_EQ((seen[{middle + 272 * way.col, middle + 272 * way.row}]), 1);  // 5.44 km
                EXPECT_EQ((seen[{middle + 274 * way.col, middle + 274 * way.row}]), 0);  // 5.48 km
            }
        }
    }
}

}  // namespace
}  // namespace terracast::test
