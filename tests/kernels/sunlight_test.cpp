#include <hwy/targets.h>

#include <cmath>

#include "engine/geodesy/spa.hpp"
#include "engine/tools/solar/atmosphere/clear_sky.hpp"
#include "kernels/solar/shadow.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/sunlight_runs.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

constexpr double midsummer = 1'718'928'000;  // 2024-06-21T00:00Z
const GeoTransform alps{350'000, 30, 0, 5'100'000, 0, -30};

std::vector<double> through(double start, int count, double hours) {
    std::vector<double> instants(count);
    for (int index = 0; index < count; ++index) instants[index] = start + index * hours * 3600;
    return instants;
}

Field rough_field(const GeoTransform& transform, const std::string& crs) {
    Grid<float> heights = hills(83, 61, 7);
    punch_voids(heights, 7);
    Field field(std::move(heights), transform, crs);
    field.setup.curvature = 6.0F / 7;
    return field;
}

class Sunlight : public OnEveryBackEnd {
protected:
    static Grid<float> lit_by(Field& field, double azimuth, double elevation) {
        Grid<float> lit = field.blank();
        kernels::RayCaster caster = field.caster(device());
        kernels::shadow(caster, {.fixed = kernels::Direction::towards(azimuth, elevation)},
                        {lit.view()});
        return lit;
    }

    /// Within 0.1 W/m2 for each instant.
    static void expect_reference(Field& field, const LightCase& given, int stride) {
        const LightRun run = light_of(field, given, device());
        const double watts = 0.1 * static_cast<double>(given.instants.size());
        const std::vector<Cell> cells = field.sample(stride);
        std::size_t compared = 0;
        for (const Cell cell : cells) {
            const ExpectedLight expected = reference_light(field, given, cell);
            if (expected.closest_shave < 0.002) continue;
            ++compared;
            ASSERT_NEAR(run.direct[cell], expected.light.direct, watts);
            ASSERT_NEAR(run.diffuse[cell], expected.light.diffuse, watts);
            ASSERT_NEAR(run.reflected[cell], expected.light.reflected, watts);
            ASSERT_NEAR(run.global[cell], expected.light.global(), watts);
            ASSERT_EQ(run.sun_hours[cell], expected.sun_hours);
        }
        EXPECT_GT(compared, cells.size() * 9 / 10);
    }
};
TERRACAST_ON_EVERY_BACK_END(Sunlight);

TEST_P(Sunlight, AWallsShadowIsItsHeightOverTheSunsTangent) {
    Field field(typed_out({{0, 0, 0, 0, 0, 30, 0, nodata}}), 10);
    // The cell 30 m away is grazed, and lit.
    EXPECT_TRUE(same_cells(lit_by(field, 90, 45), typed_out({{1, 1, 1, 0, 0, 1, 1, nodata}})));
    EXPECT_TRUE(same_cells(lit_by(field, 90, 44), typed_out({{1, 1, 0, 0, 0, 1, 1, nodata}})));
    EXPECT_TRUE(same_cells(lit_by(field, 270, 45), typed_out({{1, 1, 1, 1, 1, 1, 0, nodata}})));
    EXPECT_TRUE(same_cells(lit_by(field, 360, 90), typed_out({{1, 1, 1, 1, 1, 1, 1, nodata}})));
    EXPECT_TRUE(same_cells(lit_by(field, 90, 0), typed_out({{0, 0, 0, 0, 0, 0, 0, nodata}})));
}

TEST_P(Sunlight, ACellIsLitWhenTheSunIsAboveItsHorizon) {
    Field field = rough_field(alps, "EPSG:32632");
    const std::vector<Grid<float>> horizons = field.horizons(9, device());
    for (int band = 0; band < 9; ++band) {
        const double elevation = 2 + 5 * band;
        const Grid<float> lit = lit_by(field, 40 * band, elevation);
        for (const Cell cell : field.sample(1)) {
            if (std::abs(horizons[band][cell] - elevation) < 1e-3) continue;
            ASSERT_EQ(lit[cell], horizons[band][cell] < elevation ? 1 : 0);
        }
    }
}

TEST_P(Sunlight, EachCellHasItsOwnSunAndAir) {
    // The whole globe, from under the sea to the highest peaks.
    Field field(
        terrain_from(72, 36, [](int col, int row) { return (col * 977 + row * 331) % 9200 - 400; }),
        {-180, 5, 0, 90, 0, -5}, "EPSG:4326");
    const solar::SunPosition sun = solar::sun_at(midsummer + 40'000);
    const solar::AirTable air({}, -400, 8800);
    Grid<float> azimuth = field.blank();
    Grid<float> elevation = field.blank();
    Grid<float> height = field.blank();
    kernels::RayCaster caster = field.caster(device());
    kernels::shadow(
        caster, {sun.for_kernels(), air.air({})},
        {.azimuth = azimuth.view(), .elevation = elevation.view(), .air_height = height.view()});
    for (const Cell cell : field.sample(1)) {
        const reference::Place place = field.place(cell);
        const reference::Sun expected =
            place.sun(sun.subsolar_point.x, sun.subsolar_point.y, sun.distance);
        ASSERT_NEAR(elevation[cell], 90 - expected.zenith, 1e-4);
        ASSERT_NEAR(std::remainder(azimuth[cell] - expected.azimuth, 360), 0, 1e-3);
        ASSERT_NEAR(height[cell], solar::geopotential_height(place.altitude, place.latitude), 0.15);
    }
}

TEST_P(Sunlight, InstantsFromDawnToDuskMatchTheReference) {
    Field field = rough_field(alps, "EPSG:32632");
    for (const double instant : through(midsummer + 3.6 * 3600, 9, 1.97)) {
        expect_reference(field, {.instants = {instant}, .directions = 7}, 17);
    }
}

TEST_P(Sunlight, SumsOverSeveralPassesMatchTheReference) {
    Field field = rough_field({179.98, 0.0005, 0, -44, 0, -0.0003}, "EPSG:4326");
    expect_reference(field, {.instants = through(midsummer, 500, 17.3), .directions = 7}, 131);
}

TEST_P(Sunlight, APanelWithAlbedosAndAGeoidMatchesTheReference) {
    Field field = rough_field({-1200, 30, 0, 900, 0, -30}, "EPSG:3413");
    field.setup.receiver_height = 2;
    const Grid<float> albedos =
        terrain_from(83, 61, [](int col, int row) { return (col + row) % 11 / 10.0; });
    const Grid<float> undulation =
        terrain_from(83, 61, [](int col, int row) { return 2 * col - 3 * row; });
    for (const double instant : through(midsummer, 3, 7)) {
        expect_reference(
            field, {{instant}, reference::Plane{70, 200}, albedos.view(), undulation.view(), 7},
            13);
    }
}

TEST_P(Sunlight, APeakHasTheSunBelowTheLevel) {
    Field field(terrain_from(81, 81,
                             [](int col, int row) {
                                 return std::max(0.0, 6190 - 2400 * std::hypot(col - 40, row - 40));
                             }),
                {-324'000, 8000, 0, 324'000, 0, -8000}, "+proj=aeqd +lat_0=63.07 +datum=WGS84");
    field.setup.curvature = 6.0F / 7;
    const Cell top{40, 40};
    int lit_below_level = 0;
    for (const double instant : through(midsummer + 1.3 * 3600, 12, 0.1)) {
        const LightCase given{{instant}, reference::Plane{90, 20}};
        const reference::Light expected = reference_light(field, given, top).light;
        // Here the beam changes by 100 W/m2 from one column of the table to the fifth after it.
        EXPECT_NEAR(light_of(field, given, device()).direct[top], expected.direct, 0.5);
        lit_below_level += expected.direct > 1 && expected.diffuse == 0 ? 1 : 0;
    }
    EXPECT_GE(lit_below_level, 3);
}

TEST_P(Sunlight, BinsOfAzimuthGiveTheSumOfTheirSteps) {
    // Nearly 3 degrees wide, so that the targets lie in several groups of tables.
    Field field = rough_field({5, 0.035, 0, 47, 0, -0.02}, "EPSG:4326");
    const Grid<float> albedos =
        terrain_from(83, 61, [](int col, int row) { return (col + row) % 11 / 10.0; });
    LightCase given{through(midsummer, 9000, 0.973), reference::Plane{70, 140}, albedos.view()};
    const LightRun steps = light_of(field, given, device());
    given.is_binned = true;
    const LightRun bins = light_of(field, given, device());
    for (const Cell cell : field.sample(1)) {
        ASSERT_NEAR(bins.direct[cell] / steps.direct[cell], 1, 2e-3);
        ASSERT_NEAR(bins.diffuse[cell] / steps.diffuse[cell], 1, 2e-3);
        ASSERT_NEAR(bins.global[cell] / steps.global[cell], 1, 1e-3);
        ASSERT_NEAR(bins.sun_hours[cell] / steps.sun_hours[cell], 1, 1e-2);
    }
}

TEST_P(Sunlight, AYearInBinsMatchesTheReference) {
    Field field = rough_field(alps, "EPSG:32632");
    const LightCase given{.instants = through(midsummer, 5000, 1.7531), .is_binned = true};
    const LightRun run = light_of(field, given, device());
    for (const Cell cell : field.sample(1201)) {
        const ExpectedLight expected = reference_light(field, given, cell);
        EXPECT_NEAR(run.global[cell] / expected.light.global(), 1, 3e-3);
        EXPECT_NEAR(run.sun_hours[cell] / expected.sun_hours, 1, 1e-2);
    }
}

TEST_P(Sunlight, BackEndsThatFuseMultiplyAndAddGiveTheSameBits) {
    if (!GetParam().fuses_multiply_add) GTEST_SKIP() << "It has no FMA.";
    Field field = rough_field(alps, "EPSG:32632");
    field.setup.wall_tangent = 0.5;
    const LightCase given{.instants = through(midsummer, 30, 0.8)};
    const LightCase long_one{.instants = through(midsummer, 3000, 1.37),
                             .reflection = kernels::Reflection::terrain,
                             .is_binned = true};
    const LightRun here = light_of(field, given, device());
    const LightRun binned_here = light_of(field, long_one, device());
    const std::vector<Grid<float>> horizons = field.horizons(5, device());
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_TRUE(same_cells(here.global, light_of(field, given, {}).global));
    EXPECT_TRUE(same_cells(binned_here.global, light_of(field, long_one, {}).global));
    for (int band = 0; const Grid<float>& on_cpu : field.horizons(5, {})) {
        EXPECT_TRUE(same_cells(horizons[band++], on_cpu));
    }
}

}  // namespace
}  // namespace terracast::test
