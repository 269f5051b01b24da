// Cases worked out on paper, for the reference and for every back end.
#include <cmath>
#include <numbers>

#include "tests/support/back_ends.hpp"
#include "tests/support/field.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using kernels::SkyViewDefinition;
constexpr double degree = std::numbers::pi / 180;

/// Of 10 m cells, falling towards `aspect`.
Grid<float> plane(int side, double slope, double aspect) {
    return terrain_from(side, side, [=](int col, int row) {
        return -10 * std::tan(slope * degree) *
               (col * std::sin(aspect * degree) - row * std::cos(aspect * degree));
    });
}

class KnownSky : public OnEveryBackEnd {
protected:
    /// For the kernel and the reference alike.
    static void expect_sky(Field& field, Cell cell, int directions, double tilted,
                           double horizontal, double solid_angle, double tolerance) {
        const reference::Lookout lookout = field.lookout(cell);
        const reference::SkyView plain = lookout.sky_view(directions, lookout.slope());
        field.setup.targets = Window::of(cell);
        for (const auto& [definition, expected, by_reference] :
             {std::tuple(SkyViewDefinition::tilted, tilted, plain.tilted),
              std::tuple(SkyViewDefinition::horizontal, horizontal, plain.horizontal),
              std::tuple(SkyViewDefinition::solid_angle, solid_angle, plain.solid_angle)}) {
            EXPECT_NEAR(field.sky_view({directions, definition}, device())[Cell{}], expected,
                        tolerance);
            EXPECT_NEAR(by_reference, expected, tolerance);
        }
    }
};
TERRACAST_ON_EVERY_BACK_END(KnownSky);

TEST_P(KnownSky, APlaneHasItsSlopeAndAspectAlsoAtEdgesAndVoids) {
    for (const double aspect : {0.0, 37.0, 90.0, 180.0, 225.0, 270.0, 359.0}) {
        Grid<float> heights = plane(21, 30, aspect);
        heights[{5, 5}] = heights[{5, 6}] = heights[{12, 1}] = nodata;
        Field field(std::move(heights), 10);
        Grid<float> slopes = field.blank();
        Grid<float> aspects = field.blank();
        kernels::RayCaster caster = field.caster(device());
        kernels::slope_aspect(caster, slopes.view(), aspects.view());
        for (const Cell cell : field.sample(1)) {
            ASSERT_NEAR(slopes[cell], 30, 1e-3);
            ASSERT_NEAR(std::remainder(aspects[cell] - aspect, 360), 0, 1e-3);
            ASSERT_TRUE(aspects[cell] >= 0 && aspects[cell] < 360);
            ASSERT_NEAR(field.lookout(cell).slope().tilt, 30, 1e-3);
        }
        EXPECT_TRUE(std::isnan(slopes[{5, 5}]) && std::isnan(aspects[{5, 5}]));
    }
}

TEST_P(KnownSky, LevelGroundHasNoAspectAndAllTheSky) {
    Field field(Grid<float>(9, 9, 312), 10);
    Grid<float> aspects = field.blank();
    kernels::RayCaster caster = field.caster(device());
    kernels::slope_aspect(caster, {}, aspects.view());
    EXPECT_TRUE(same_cells(aspects, Grid<float>(9, 9, nodata)));
    expect_sky(field, {4, 4}, 72, 1, 1, 1, 0);
}

TEST_P(KnownSky, APlanesHorizonFollowsItsSlope) {
    for (const double aspect : {0.0, 90.0, 180.0, 270.0, 360.0, 123.0}) {
        Field field(plane(41, 30, aspect), 10);
        const std::vector<Grid<float>> bands = field.horizons(24, device());
        for (int band = 0; band < 24; ++band) {
            const double expected =
                std::atan(std::tan(30 * degree) * -std::cos((15 * band - aspect) * degree)) /
                degree;
            EXPECT_NEAR((bands[band][{20, 20}]), expected, 1e-3) << aspect << " " << band;
            EXPECT_NEAR(field.lookout({20, 20}).horizon(15 * band).angle, expected, 1e-3);
        }
    }
}

TEST_P(KnownSky, APlaneOfThirtyDegrees) {
    Field field(plane(41, 30, 200), 10);
    expect_sky(field, {20, 20}, 360, 0.9330, 0.9330, 0.8333, 1e-4);
}

TEST_P(KnownSky, TheMiddleOfALongCanyon) {
    // Walls of 30 m, whose tops are 40 m apart.
    Field field(
        terrain_from(45, 4001, [](int col, int) { return std::abs(col - 22) >= 20 ? 30 : 0; }), 1);
    const double wall = std::atan(2 * 30 / 40.0);
    expect_sky(field, {22, 2000}, 3600, std::cos(wall), std::cos(wall),
               1 - 2 * wall / std::numbers::pi, 1e-3);
}

TEST_P(KnownSky, TheMiddleOfARoundPit) {
    Field field(terrain_from(805, 805,
                             [](int col, int row) {
                                 return std::hypot(col - 402, row - 402) >= 400 ? 300 : 0;
                             }),
                1);
    // The rim's cells stand up to one cell beyond the circle.
    expect_sky(field, {402, 402}, 360, 0.64, 0.64, 0.4, 1e-3);
}

TEST_P(KnownSky, ASlopeThatFacesAWallLosesMoreThanOneThatTurnsItsBack) {
    // An endless wall at 45 degrees, and a receiver tilted by 30 about the wall's own direction.
    Field field(terrain_from(23, 4001, [](int col, int) { return col == 22 ? 20 : 0; }), 1);
    field.setup.targets = Window::of({2, 2000});
    const auto sky_facing = [&](double azimuth) {
        return field.sky_view(
            {.directions = 3600, .receiver = {false, kernels::Direction::towards(azimuth, 60)}},
            device())[Cell{}];
    };
    // The view between two angles from the normal is half the difference of their sines.
    EXPECT_NEAR(sky_facing(90), (1 + std::sin(15 * degree)) / 2, 1e-3);
    EXPECT_NEAR(sky_facing(270), (std::sin(60 * degree) + std::sin(75 * degree)) / 2, 1e-3);
}

TEST_P(KnownSky, AnUprightPanelSeesHalfTheSky) {
    Field field(Grid<float>(9, 9, 0), 10);
    const Grid<float> sky = field.sky_view(
        {.directions = 360, .receiver = {false, kernels::Direction::towards(135, 0)}}, device());
    EXPECT_NEAR((sky[{4, 4}]), 0.5, 1e-4);
}

TEST_P(KnownSky, OpennessIsWiderOnAPeak) {
    Field field(
        terrain_from(41, 41, [](int col, int row) { return col == 20 && row == 20 ? 200 : 0; }),
        10);
    field.setup.targets = Window::of({20, 20});
    Grid<float> openness = field.blank();
    kernels::RayCaster caster = field.caster(device());
    kernels::sky_view(caster, {.directions = 4}, {}, openness.view());
    EXPECT_NEAR(openness[Cell{}], 135, 1e-4);
}

TEST_P(KnownSky, TheSeaHorizonDips) {
    Field field(Grid<float>(801, 3, 0), 100);
    field.setup.curvature = 6.0F / 7;
    field.setup.receiver_height = 100;
    const double dip = std::atan(std::sqrt(2 * 100 * (6.0 / 7) / 6'371'008.8)) / degree;
    EXPECT_NEAR((field.horizons(4, device())[1][{0, 1}]), -dip, 1e-5);
}

TEST_P(KnownSky, VoidsAndWhatIsOutOfRangeBlockNothing) {
    Field field(typed_out({{0, 0, nodata, 10, 40, 0}}), 10);
    const auto to_the_east = [&] { return field.horizons(4, device())[1][Cell{}]; };
    EXPECT_NEAR(to_the_east(), 45, 1e-4);
    field.setup.max_distance = 40;
    EXPECT_NEAR(to_the_east(), 45, 1e-4);
    field.setup.max_distance = 39.9F;
    EXPECT_NEAR(to_the_east(), std::atan(1.0 / 3) / degree, 1e-4);

    const std::vector<Grid<float>> bands = field.horizons(4, device());
    EXPECT_EQ(bands[0][Cell{}], kernels::no_horizon);
    EXPECT_EQ(bands[3][Cell{}], kernels::no_horizon);
    EXPECT_TRUE(std::isnan(bands[1][{2, 0}]));
}

}  // namespace
}  // namespace terracast::test
