#include "tests/reference/reflection.hpp"

#include <cmath>
#include <numbers>

#include "kernels/core/cutting.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/sunlight_runs.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

constexpr double midsummer = 1'718'928'000;  // 2024-06-21T00:00Z
constexpr double albedo = 0.2;
constexpr auto terrain = kernels::Reflection::terrain;

Field in_the_alps(Grid<float> heights, double cell) {
    Field field(std::move(heights), {350'000, cell, 0, 5'100'000, 0, -cell}, "EPSG:32632");
    field.setup.wall_tangent = 2;
    return field;
}

/// Blocks of houses, 6 to 30 m high, on a slope.
Field town() {
    return in_the_alps(
        terrain_from(90, 70,
                     [](int col, int row) {
                         const int across = col + row / 3;
                         const bool is_house = across % 22 < 13 && row % 19 < 12;
                         return 0.05 * col +
                                (is_house ? 6 + (across / 22 * 7 + row / 19 * 11) % 25 : 0);
                     }),
        1);
}

class Reflection : public OnEveryBackEnd {};
TERRACAST_ON_EVERY_BACK_END(Reflection);

// Every part of a sphere sees every other alike, so one bounce gives albedo f (1 - f) under any
// Sun.
TEST_P(Reflection, ASphericalBowlIsEvenlyLit) {
    Field bowl =
        in_the_alps(terrain_from(141, 141,
                                 [](int col, int row) {
                                     const double from_axis = std::min(
                                         std::hypot(col - 70, row - 70), 40 * std::numbers::sqrt3);
                                     return 80 - std::sqrt(80 * 80 - from_axis * from_axis);
                                 }),
                    1);
    for (const double hour : {7.0, 11.5}) {
        const LightRun run = light_of(
            bowl, {.instants = {midsummer + hour * 3600}, .directions = 72, .reflection = terrain},
            device());
        for (const Cell cell : {Cell{70, 70}, Cell{30, 70}, Cell{90, 110}}) {
            EXPECT_NEAR(run.reflected[cell] / run.global[(Cell{1, 1})], 0.0375, 0.03 * 0.0375);
        }
    }
}

// At g below the opposite roof, a wall's sky view is (1 - sin atan(g / W)) / 2.
TEST_P(Reflection, TheWallsOfALongStreetHaveTheirOwnLight) {
    constexpr int width = 40;
    constexpr int height = 40;
    Field street = in_the_alps(
        terrain_from(61, 801,
                     [](int col, int) { return std::abs(col - 30) < width / 2 ? 0 : height; }),
        1);
    street.setup.targets = Window::of({30, 400});
    const LightRun run = light_of(
        street,
        {.instants = {midsummer}, .directions = 72, .reflection = terrain, .isotropic = 100},
        device());
    const auto view_below = [](double z) { return 1 - std::cos(std::atan(2 * z / width)); };
    double expected = 0;
    for (int z = 0; z < height; ++z) {
        expected += albedo * 100 * (1 - std::sin(std::atan((height - z - 0.5) / width))) / 2 *
                    (view_below(z + 1) - view_below(z));
    }
    EXPECT_NEAR(run.reflected[Cell{}], expected, 0.03 * expected);
}

TEST_P(Reflection, HillsMatchTheReference) {
    for (const auto& panel :
         {std::optional<reference::Plane>{}, std::optional<reference::Plane>{{80, 250}}}) {
        Field field = in_the_alps(hills(61, 47, 3), 30);
        field.setup.wall_tangent = infinity;
        LightCase given{.instants = {midsummer + 7 * 3600, midsummer + 9 * 3600}, .directions = 72};
        const LightRun on_ground = light_of(field, given, device());
        const auto exitance = [&](int col, int row) {
            return albedo * (on_ground.direct[{col, row}] + on_ground.diffuse[{col, row}]);
        };
        field.setup.receiver_height = 40;
        given.panel = panel;
        const LightRun open = light_of(field, given, device());
        const Grid<float> sky = field.sky_view(
            {.receiver = panel ? kernels::Receiver{false, kernels::Direction::towards(250, 10)}
                               : kernels::Receiver{}},
            device());
        given.reflection = terrain;
        const LightRun run = light_of(field, given, device());
        double apart = 0;
        double all = 0;
        for (const Cell cell : field.sample(97)) {
            const reference::Lookout lookout = field.lookout(cell);
            const double expected =
                reference::reflected_to(lookout, panel.value_or(lookout.slope()), exitance,
                                        open.reflected[cell] / std::max(1e-6F, 1 - sky[cell]));
            apart += std::abs(run.reflected[cell] - expected);
            all += expected;
        }
        EXPECT_LT(apart, 0.03 * all);
    }
}

TEST_P(Reflection, NeitherTheTargetsNorTheBandsChangeABit) {
    for (const auto& panel :
         {std::optional<reference::Plane>{}, std::optional<reference::Plane>{{90, 0}}}) {
        Field field = town();
        LightCase given{.instants = {midsummer + 7 * 3600},
                        .panel = panel,
                        .directions = 100,
                        .reflection = terrain};
        const LightRun whole = light_of(field, given, device());
        const Window part{37, 11, 19, 5};
        field.setup.targets = part;
        given.bands = 7;
        EXPECT_TRUE(same_cells(light_of(field, given, device()).global,
                               cut_out(whole.global.view(), field.grid().window(), part)));
    }
}

TEST_P(Reflection, SlopesBesideWallsMatchTheReference) {
    Field field = town();
    Grid<float> slopes = field.blank();
    kernels::RayCaster caster = field.caster(device());
    kernels::slope_aspect(caster, slopes.view(), {});
    for (const Cell cell : field.sample(1)) {
        ASSERT_NEAR(slopes[cell], field.lookout(cell).slope().tilt, 1e-3);
        ASSERT_LT(slopes[cell], 45);
    }
}

}  // namespace
}  // namespace terracast::test
