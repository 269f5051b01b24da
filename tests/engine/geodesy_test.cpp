#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/geodesy/height_unit.hpp"

namespace terracast::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// 1001 cells square, with the middle cell's centre there.
Georeference grid_around(const char* crs, Coordinates centre, double cell) {
    return {1001,
            1001,
            {centre.x - 500.5 * cell, cell, 0, centre.y + 500.5 * cell, 0, -cell},
            Crs::parse(crs, "crs")};
}

constexpr Cell middle{500, 500};

double azimuth(GroundOffset offset) {
    return std::atan2(offset.east, offset.north) * 180 / std::numbers::pi;
}

TEST(GroundFrame, UtmIsShrunkOnItsMeridian) {
    const GroundMetric metric =
        GroundFrame(grid_around("EPSG:32611", {500e3, 3800e3}, 30), middle).metric();
    EXPECT_NEAR(metric.per_col.east, 30 / 0.9996, 1e-6);
    EXPECT_NEAR(metric.per_row.north, -30 / 0.9996, 1e-6);
    EXPECT_NEAR(metric.per_col.north, 0, 1e-6);
}

TEST(GroundFrame, OnTheEquatorTheRadiusIsTheSemiMinorAxis) {
    const GroundFrame frame(grid_around("EPSG:4326", {20, 0}, 0.001), middle);
    EXPECT_NEAR(frame.earth_radius(), 6'356'752.314, 0.01);
    EXPECT_NEAR(frame.metric().per_col.east, 111.319491, 1e-5);
    EXPECT_NEAR(frame.metric().per_row.north, -110.574276, 1e-5);
}

TEST(GroundFrame, OnAPolarGridNorthIsAwayFromTheSouthPole) {
    const GroundFrame frame(grid_around("EPSG:3031", {1500e3, 0}, 100), middle);
    EXPECT_NEAR(azimuth(frame.metric().per_col), 0, 1e-6);
    EXPECT_NEAR(azimuth(frame.metric().per_row), 90, 1e-6);
}

TEST(GroundFrame, GradsAreNotTakenForDegrees) {
    const GroundFrame in_grads(grid_around("EPSG:4807", {0, 50}, 0.001), middle);
    const GroundFrame in_degrees(grid_around("EPSG:4275", {2, 45}, 0.0009), middle);
    EXPECT_NEAR(in_grads.metric().cell_area(), in_degrees.metric().cell_area(), 1e-3);
}

TEST(GroundFrame, AnotherPlanetHasItsOwnRadius) {
    const GroundFrame mars(grid_around("+proj=eqc +R=3396190", {0, 0}, 100), middle);
    EXPECT_NEAR(mars.earth_radius(), 3'396'190, 1e-3);
}

TEST(GroundFrame, ALocalCrsKeepsItsUnit) {
    const GroundFrame frame(grid_around(R"(LOCAL_CS["site",UNIT["foot",0.3048]])", {0, 0}, 10),
                            middle);
    EXPECT_DOUBLE_EQ(frame.metric().per_col.east, 3.048);
}

TEST(GroundFrame, MetresLabelledAsDegreesAreRefused) {
    EXPECT_THAT([] { GroundFrame(grid_around("EPSG:4326", {500e3, 3800e3}, 30), middle); },
                ThrowsMessage<InputError>(HasSubstr("do not fit its CRS")));
}

TEST(GroundFrame, WarnsWhereGridLinesLeaveTheGeodesic) {
    const Georeference grid = grid_around("EPSG:4326", {10, 70}, 0.002);
    const GroundFrame frame(grid, middle);
    std::string warning;
    const Warn keep = [&](const std::string& message) { warning = message; };
    frame.check_straight_lines(grid.window(), 10e3, keep);
    EXPECT_EQ(warning, "");
    // Along a parallel the middle strays L^2 tan(latitude) / 8N, and 38 km reach the edge.
    frame.check_straight_lines({0, 500, 1001, 1}, 1e6, keep);
    EXPECT_THAT(warning, HasSubstr("up to 78 m"));
}

TEST(Georeference, FindsALongitudeOnAGridThatCountsTo360) {
    EXPECT_EQ(
        grid_around("EPSG:4326", {260, 40}, 0.01).position_of({{-100, 40}}, "observer", {}).cell,
        middle);
}

TEST(Georeference, TakesLongitudeFirstWhateverTheAxisOrder) {
    EXPECT_EQ(grid_around("EPSG:32631", {500e3, 0}, 30)
                  .position_of({{3, 0}, "EPSG:4326"}, "observer", {})
                  .cell,
              middle);
}

TEST(Georeference, ItsOuterEdgesBelongToIt) {
    const Georeference grid{4, 3, {100, 10, 0, 50, 0, -10}};
    EXPECT_EQ(grid.position_of({{100, 50}}, "observer", {}).cell, (Cell{0, 0}));
    EXPECT_EQ(grid.position_of({{140, 20}}, "observer", {}).cell, (Cell{3, 2}));
    EXPECT_THROW(grid.position_of({{99.9, 50}}, "observer", {}), InputError);
}

TEST(Crs, RefusesWhatIsNoMap) {
    for (const char* text :
         {"foo", "WGS", "4326", "EPSG:999999", "EPSG:5703", "EPSG:4978", "a:b["}) {
        EXPECT_THROW(Crs::parse(text, "crs"), InputError) << text;
    }
}

double metres_in(const char* crs, const char* band_unit, std::optional<HeightUnit> given = {}) {
    return metres_per_height_unit({given, band_unit, Crs::parse(crs, "crs"), "DEM", "z_unit"});
}

TEST(HeightUnit, ComesFromTheUserTheBandOrTheVerticalCrs) {
    constexpr double us_foot = 1200.0 / 3937;
    EXPECT_EQ(metres_in("EPSG:32611", ""), 1);
    EXPECT_EQ(metres_in("EPSG:4326", ""), 1);
    EXPECT_EQ(metres_in("EPSG:32611", " Feet"), 0.3048);
    EXPECT_EQ(metres_in("EPSG:2965", "cm"), 0.01);
    EXPECT_EQ(metres_in("EPSG:2965+5703", ""), 1);
    EXPECT_NEAR(metres_in("EPSG:32611+6360", ""), us_foot, 1e-12);
    EXPECT_NEAR(metres_in("EPSG:32611+6360", "ft"), us_foot, 1e-12);
    EXPECT_EQ(metres_in("EPSG:32611+5715", ""), -1);  // Depths.
    EXPECT_EQ(metres_in("EPSG:32611", "m", HeightUnit::foot), 0.3048);
}

TEST(HeightUnit, IsNeverGuessed) {
    const auto names_the_remedy = ThrowsMessage<InputError>(HasSubstr("`z_unit`"));
    EXPECT_THAT([] { metres_in("EPSG:2965", ""); }, names_the_remedy);
    EXPECT_THAT([] { metres_in("EPSG:32611", "degC"); }, names_the_remedy);
    EXPECT_THAT([] { metres_in("EPSG:32611+6360", "m"); }, names_the_remedy);
}

}  // namespace
}  // namespace terracast::test
