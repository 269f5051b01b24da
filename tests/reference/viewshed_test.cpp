// The reference against cases worked out on paper. The back ends are then held to the reference.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/terrains.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

TEST(ViewshedReference, AWallCastsAShadowBySimilarTriangles) {
    const Grid<float> ground = typed_out({{0, 0, 10, 0, 0, 3}});
    const reference::Viewshed truth = reference_for(plain_job(ground, {0, 0}));
    // From 2 m up, the line over the wall climbs 4 m a cell.
    EXPECT_DOUBLE_EQ(truth.r3_margin(3, 0), 14);
    EXPECT_DOUBLE_EQ(truth.r3_margin(5, 0), 19);
    EXPECT_DOUBLE_EQ(truth.r2_margin(5, 0, 5), 19);
    // Back from the ground two cells behind it, the line climbs 5 m a cell.
    EXPECT_DOUBLE_EQ(truth.source_margin(4, 0), 20);
}

TEST(ViewshedReference, ACrossingOfTheMajorAxisIsInterpolated) {
    const Grid<float> ground = typed_out({{0, 4, 0},  //
                                          {0, 8, 0}});
    // Half way the ground is 6 m, 4 m above the eye.
    EXPECT_DOUBLE_EQ(reference_for(plain_job(ground, {0, 0})).r3_margin(2, 1), 10);
}

TEST(ViewshedReference, ACrossingOfTheMinorAxisBlocksR3AndNotR2) {
    const Grid<float> ground = typed_out({{0, -90, 0, 0},  //
                                          {0, 12, 12, 0},
                                          {0, 0, -90, 0}});
    const reference::Viewshed truth = reference_for(plain_job(ground, {0, 0}));
    // The line meets row 1 half way, 10 m above the eye, and both columns at -22 m.
    EXPECT_DOUBLE_EQ(truth.r3_margin(3, 2), 22);
    EXPECT_NEAR(truth.r2_margin(3, 2, 3), 2 - 24 * 1.5, 1e-9);
}

TEST(ViewshedReference, ACrossingThatNeedsNodataBlocksNothing) {
    const Grid<float> ground = typed_out({{0, 50, 0},  //
                                          {0, nodata, 0}});
    const reference::Viewshed truth = reference_for(plain_job(ground, {0, 0}));
    EXPECT_LT(truth.r3_margin(2, 1), 0);
    EXPECT_DOUBLE_EQ(truth.r3_margin(2, 0), 98);
    EXPECT_FALSE(truth.in_view(1, 1));
}

TEST(ViewshedReference, BeyondTheHorizonTheRequiredHeightGrowsWithTheSquare) {
    const Grid<float> ground(1001, 1, 0);
    ViewshedJob job = plain_job(ground, {0, 0});
    job.drop_per_square_metre = standard_drop;
    const double horizon = std::sqrt(2 / standard_drop);
    EXPECT_NEAR(reference_for(job).r3_margin(1000, 0),
                standard_drop * std::pow(30'000 - horizon, 2), 1e-3);
}

}  // namespace
}  // namespace terracast::test
