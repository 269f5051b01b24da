#include "engine/io/raster/align/apportion.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace terracast::test {
namespace {

using testing::ElementsAre;

TEST(ShareOut, GivesEachCellItsShareOfTheArea) {
    const Grid<double> counts(1, 1, 160);
    Grid<double> sums(3, 2, 0);
    // From x 5 to 25, and y 95 to 75: a quarter of its height is off the grid.
    io::apportion(counts.view(), {5, 20, 0, 95, 0, -20}, sums.view(), {0, 10, 0, 100, 0, -10});
    EXPECT_THAT(sums.view().cells(), ElementsAre(10, 20, 10, 20, 40, 20));
}

TEST(ShareOut, TakesRowsThatRunNorthward) {
    Grid<double> counts(1, 2, 1);
    counts[{0, 1}] = 2;
    Grid<double> sums(1, 2, 0);
    io::apportion(counts.view(), {0, 10, 0, 80, 0, 10}, sums.view(), {0, 10, 0, 100, 0, -10});
    EXPECT_THAT(sums.view().cells(), ElementsAre(2, 1));
}

TEST(ShareOut, SpillsNothingOverACommonEdge) {
    const Grid<double> counts(3, 1, 1);
    Grid<double> sums(2, 1, 0);
    io::apportion(counts.view(), {0, 0.1, 0, 1, 0, -1}, sums.view(), {0, 0.3, 0, 1, 0, -1});
    EXPECT_THAT(sums.view().cells(), ElementsAre(3, 0));
}

TEST(ShareOut, KeepsTheTotalOnFinerAndCoarserGrids) {
    const Grid<double> counts(37, 23, 7);
    for (const double size : {3.1, 25.0, 140.7}) {
        const int side = static_cast<int>(1000 / size) + 1;
        Grid<double> sums(side, side, 0);
        io::apportion(counts.view(), {110'003.3, 25, 0, 480'007.7, 0, -31}, sums.view(),
                      {110'000, size, 0, 480'010, 0, -size});
        const auto cells = sums.view().cells();
        EXPECT_NEAR(std::reduce(cells.begin(), cells.end()) / (37 * 23 * 7), 1, 1e-12) << size;
    }
}

}  // namespace
}  // namespace terracast::test
