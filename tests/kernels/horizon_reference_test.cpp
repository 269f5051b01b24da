// Every back end against the reference, on seeded terrain of awkward sizes in awkward grids.
#include <cmath>

#include "tests/support/back_ends.hpp"
#include "tests/support/field.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

constexpr double degrees_apart = 0.005;

struct Placing {
    GeoTransform transform;
    const char* crs;
};

const std::array<Placing, 7> placings{{
    {{0, 30, 0, 0, 0, -30}, ""},
    {{0, 20, 11, 0, -7, 35}, ""},                             // Sheared, and south up.
    {{250'000, 30, 0, 7'000'000, 0, -30}, "EPSG:32633"},      // Far from its meridian.
    {{179.97, 0.0005, 0, -65, 0, -0.0003}, "EPSG:4326"},      // Over the date line.
    {{-1815, 30, 0, 1215, 0, -30}, "EPSG:3031"},              // Around the pole.
    {{-2'000'000, 900, 0, 3'000'000, 0, -900}, "EPSG:5070"},  // Coarse, so that rays soon part.
    {{500'000, 30, 0, 5'000'000, 0, -30}, "EPSG:32633"},      // Where grid north is all but true.
}};

Field rough_field(const Placing& placing, int cols, int rows, std::uint32_t seed) {
    Grid<float> heights = hills(cols, rows, seed);
    punch_voids(heights, seed);
    Field field(std::move(heights), placing.transform, placing.crs);
    field.setup.curvature = 6.0F / 7;
    return field;
}

class HorizonAgainstReference : public OnEveryBackEnd {};
TERRACAST_ON_EVERY_BACK_END(HorizonAgainstReference);

TEST_P(HorizonAgainstReference, InEveryKindOfGrid) {
    for (std::uint32_t seed = 0; const Placing& placing : placings) {
        Field field = rough_field(placing, 123, 77, ++seed);
        field.setup.receiver_height = seed % 2 == 0 ? 1.5F : 0;
        EXPECT_TRUE(compare_horizons(field, field.horizons(seed % 2 == 0 ? 13 : 16, device()), 5,
                                     degrees_apart)
                        .holds)
            << seed;
    }
}

TEST_P(HorizonAgainstReference, AlongGeodesics) {
    const std::array<Placing, 4> bent{{{{10, 0.004, 0, 79, 0, -0.0008}, "EPSG:4326"},
                                       {{179.9, 0.001, 0, -42, 0, -0.001}, "EPSG:4326"},
                                       {{0, 200, 0, 8'600'000, 0, -200}, "EPSG:3857"},
                                       {{900'000, 90, 0, -800'000, 0, -90}, "EPSG:3413"}}};
    for (std::uint32_t seed = 0; const Placing& placing : bent) {
        Field field(hills(301, 277, ++seed), placing.transform, placing.crs);
        field.setup.curvature = 6.0F / 7;
        field.setup.targets = {20, 20, 261, 237};
        if (seed == 2) field.setup.max_distance = 9000;
        field.bend_rays();
        const std::vector<Grid<float>> bands = field.horizons(12, device());
        double worst = 0;
        for (Cell cell{0, 0}; cell.row < 237; cell = {(cell.col + 97) % 261, cell.row + 3}) {
            const reference::Lookout lookout = field.lookout({cell.col + 20, cell.row + 20});
            for (int band = 0; band < 12; ++band) {
                worst =
                    std::max(worst, std::abs(bands[band][cell] - lookout.horizon(30 * band).angle));
            }
        }
        EXPECT_LT(worst, degrees_apart) << seed;
        if (GetParam().fuses_multiply_add) {
            EXPECT_TRUE(same_cells(bands[5], field.horizons(12, Device{})[5]));
        }
    }
}

TEST_P(HorizonAgainstReference, NoTowerIsSkipped) {
    Field field(towers(701, 590, 4), placings[2].transform, placings[2].crs);
    EXPECT_TRUE(compare_horizons(field, field.horizons(11, device()), 211, degrees_apart).holds);
}

TEST_P(HorizonAgainstReference, WithinARange) {
    for (const float range : {20.0F, 100.0F, 1234.0F}) {
        Field field = rough_field(placings[2], 90, 70, 9);
        field.setup.max_distance = range;
        EXPECT_TRUE(compare_horizons(field, field.horizons(17, device()), 3, degrees_apart).holds)
            << range;
    }
}

TEST_P(HorizonAgainstReference, OnGridsOfFewCells) {
    for (const Cell size :
         {Cell{1, 1}, Cell{1, 9}, Cell{9, 1}, Cell{2, 2}, Cell{17, 3}, Cell{33, 5}, Cell{40, 6}}) {
        Field field(hills(size.col, size.row, 3), 30);
        EXPECT_TRUE(compare_horizons(field, field.horizons(24, device()), 1, degrees_apart).holds);
    }
}

TEST_P(HorizonAgainstReference, SlopesSkyViewsAndOpenness) {
    for (std::uint32_t seed = 0; const Placing& placing : placings) {
        Field field = rough_field(placing, 70, 45, ++seed);
        // Odd, so that no ray follows an edge; and more than one pass.
        constexpr int directions = 101;
        Grid<float> slope = field.blank();
        Grid<float> aspect = field.blank();
        Grid<float> tilted = field.blank();
        Grid<float> openness = field.blank();
        kernels::RayCaster caster = field.caster(device());
        kernels::slope_aspect(caster, slope.view(), aspect.view());
        kernels::sky_view(caster, {directions}, tilted.view(), openness.view());
        const Grid<float> solid =
            field.sky_view({directions, kernels::SkyViewDefinition::solid_angle}, device());

        for (const Cell cell : field.sample(7)) {
            const reference::Lookout lookout = field.lookout(cell);
            const reference::SkyView expected = lookout.sky_view(directions, lookout.slope());
            ASSERT_NEAR(slope[cell], lookout.slope().tilt, 1e-3) << seed;
            ASSERT_NEAR(std::remainder(aspect[cell] - lookout.slope().azimuth, 360), 0, 0.01)
                << seed;
            ASSERT_NEAR(tilted[cell], expected.tilted, 2e-5) << seed;
            ASSERT_NEAR(solid[cell], expected.solid_angle, 2e-5) << seed;
            ASSERT_NEAR(openness[cell], expected.openness, 1e-3) << seed;
        }
    }
}

TEST_P(HorizonAgainstReference, ListedCellsGetTheirDistancesToo) {
    Field field = rough_field(placings[2], 150, 90, 12);
    const std::vector<Grid<float>> everywhere = field.horizons(7, device());
    const std::vector<Cell> cells = field.sample(331);
    const Grid<float> listed = kernels::listed(cells);
    field.setup.listed = listed.view();
    kernels::RayCaster caster = field.caster(device());
    kernels::horizons(caster, 7, true, [&](int direction, auto angles, auto metres) {
        for (int index = 0; const Cell cell : cells) {
            const Cell result{index++, 0};
            EXPECT_EQ(angles[result], everywhere[direction][cell]);
            const double expected = field.lookout(cell).horizon(360.0 * direction / 7).distance;
            EXPECT_TRUE(std::isnan(expected) ? std::isnan(metres[result])
                                             : std::abs(metres[result] - expected) < 0.1);
        }
    });
}

TEST_P(HorizonAgainstReference, AMaskOrAWindowChangesNoCell) {
    Field field = rough_field(placings[3], 101, 60, 5);
    const Grid<float> whole = field.sky_view({20}, device());
    const Window part = field.setup.targets = {13, 7, 50, 31};
    const auto marked = [](int col, int row) { return (col + 2 * row) % 5 < 2; };
    const Grid<float> mask = terrain_from(part.cols, part.rows, marked);
    EXPECT_TRUE(same_cells(field.sky_view({.directions = 20, .mask = mask.view()}, device()),
                           terrain_from(part.cols, part.rows, [&](int col, int row) {
                               return marked(col, row) ? whole[{part.col + col, part.row + row}]
                                                       : nodata;
                           })));
}

TEST_P(HorizonAgainstReference, ACancelEndsTheWork) {
    Field field = rough_field(placings[0], 64, 64, 1);
    int reports = 0;
    Progress progress([&](double) { return ++reports < 40; }, std::chrono::milliseconds(0));
    Grid<float> shares = field.blank();
    EXPECT_THROW(
        {
            kernels::RayCaster caster(field.setup, device(), progress);
            kernels::sky_view(caster, {3600}, shares.view(), {});
        },
        Cancelled);
}

}  // namespace
}  // namespace terracast::test
