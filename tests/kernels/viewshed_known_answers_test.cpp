// Cases whose answer is known without any reference, for R3 and R2 alike.
#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

using kernels::ViewshedAlgorithm;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;
using namespace kernels::verdict;

class KnownAnswer : public OnEveryBackEnd {
protected:
    template <class Check>
    static void with_r3_and_r2(ViewshedJob job, Check check) {
        for (const auto algorithm : {ViewshedAlgorithm::r3, ViewshedAlgorithm::r2}) {
            SCOPED_TRACE(algorithm == ViewshedAlgorithm::r3 ? "R3" : "R2");
            job.algorithm = algorithm;
            check(run(job, device()));
        }
    }

    /// A letter a cell: # seen, . hidden, and a space for unknown.
    static std::vector<std::string> picture(const ViewshedMaps& maps) {
        std::vector<std::string> rows(maps.verdicts.rows());
        for (int row = 0; row < maps.verdicts.rows(); ++row) {
            for (int col = 0; col < maps.verdicts.cols(); ++col) {
                const std::uint8_t verdict = maps.verdicts[{col, row}];
                rows[row] += verdict == unknown ? ' ' : ".#"[verdict];
            }
        }
        return rows;
    }
};
TERRACAST_ON_EVERY_BACK_END(KnownAnswer);

TEST_P(KnownAnswer, AWallInARasterOfOneRow) {
    const Grid<float> ground = typed_out({{0, 0, 10, 0, 0, 3, 26}});
    with_r3_and_r2(plain_job(ground, {0, 0}), [](const ViewshedMaps& maps) {
        EXPECT_THAT(picture(maps), ElementsAre("###...#"));  // The last cell grazes.
        EXPECT_THAT(maps.required_height.view().cells(),
                    Pointwise(FloatNear(1e-4), std::array{0, 0, 0, 14, 18, 19, 0}));
        EXPECT_THAT(maps.source_height.view().cells(),
                    Pointwise(FloatNear(1e-4), std::array{0., 0., 0., 30., 20., 44. / 3, 2.}));
    });
}

TEST_P(KnownAnswer, OnLevelGroundSightEndsAtTheSumOfBothHorizons) {
    const Grid<float> ground(701, 701, 850);
    for (const double target_height : {0.0, 1.5}) {
        ViewshedJob job = plain_job(ground, {350, 350});
        job.drop_per_square_metre = standard_drop;
        job.target_height = target_height;
        const double end = std::sqrt(2 / standard_drop) + std::sqrt(target_height / standard_drop);
        with_r3_and_r2(job, [&](const ViewshedMaps& maps) {
            for (int row = 0; row < 701; ++row) {
                for (int col = 0; col < 701; ++col) {
                    const double distance = 30 * std::hypot(col - 350, row - 350);
                    if (std::abs(distance - end) < 45) continue;
                    ASSERT_EQ((maps.verdicts[{col, row}]), distance < end) << distance << " m";
                }
            }
        });
    }
}

TEST_P(KnownAnswer, APlaneWithNoCurvatureIsSeenWholeEvenFromTheGround) {
    for (const auto& [per_col, per_row] : {std::pair{0., 0.}, {3., 0.}, {-7., 5.}, {0.25, -1.5}}) {
        const Grid<float> ground = terrain_from(
            301, 187, [&](int col, int row) { return 2000 + per_col * col + per_row * row; });
        for (const double eye_height : {0.0, 1.7}) {
            ViewshedJob job = plain_job(ground, {101, 60});
            job.eye_height = eye_height;
            with_r3_and_r2(job, [&](const ViewshedMaps& maps) {
                EXPECT_EQ(maps.count(seen), 301 * 187) << per_col << ", " << per_row;
            });
        }
    }
}

TEST_P(KnownAnswer, AWallOneCellThickBlocksWhereverItStands) {
    constexpr int middle = 80;
    for (const Cell normal : {Cell{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}}) {
        const auto depth = [&](int col, int row) {
            return normal.col * (col - middle) + normal.row * (row - middle);
        };
        for (const int wall : {1, 2, 7, 8, 9, 16, 17, 63, 64, 65, 66}) {
            const Grid<float> ground = terrain_from(
                161, 161, [&](int col, int row) { return depth(col, row) == wall ? 500 : 0; });
            const ViewshedMaps maps = run(plain_job(ground, {middle, middle}), device());
            for (int row = 0; row < 161; ++row) {
                for (int col = 0; col < 161; ++col) {
                    if (depth(col, row) <= wall) continue;
                    ASSERT_EQ((maps.verdicts[{col, row}]), hidden) << "wall at " << wall;
                }
            }
        }
    }
}

TEST_P(KnownAnswer, AFenceAboveTheEyeHidesAllBehindItAtAnyAngle) {
    for (const double slope : {1.0, 0.404, 0.7, 0.05}) {
        const auto fence = [&](int col) { return 20 + static_cast<int>(std::lround(slope * col)); };
        const Grid<float> ground =
            terrain_from(120, 150, [&](int col, int row) { return row == fence(col) ? 2 : 0; });
        ViewshedJob job = plain_job(ground, {70, 5});
        job.offset = {0.31, -0.17};
        job.eye_height = job.target_height = 1.7;
        for (const kernels::Bend& bend : {kernels::Bend{}, far_north}) {
            job.bend = bend;
            const ViewshedMaps maps = run(job, device(), Wanted::verdicts);
            for_each_cell(maps.verdicts.view(), job.targets, [&](Cell cell, std::uint8_t verdict) {
                if (cell.row == fence(cell.col)) return;
                ASSERT_EQ(verdict, cell.row > fence(cell.col) ? hidden : seen)
                    << slope << " at " << cell.col << ", " << cell.row;
            });
        }
    }
}

TEST_P(KnownAnswer, ASteepPlaneIsSeenWholeFromBetweenCentresAndFarAway) {
    const Grid<float> ground =
        terrain_from(20'000, 40, [](int /*col*/, int row) { return 15 * row; });
    ViewshedJob job = plain_job(ground, {1, 17});
    job.offset = {0.377, -0.219};
    for (const int first_col : {0, 9'900, 19'800}) {
        job.targets = {first_col, 0, 200, 40};
        EXPECT_EQ(run(job, device(), Wanted::verdicts).count(seen), 200 * 40);
    }
}

TEST_P(KnownAnswer, TheGridsEdgeBlocksALineInItsOuterHalfCell) {
    const Grid<float> ground = typed_out({{0, 0, 10, 0, 0}});
    ViewshedJob job = plain_job(ground, {0, 0});
    job.offset = {-0.4, 0.3};
    EXPECT_THAT(picture(run(job, device())), ElementsAre("###.."));
}

TEST_P(KnownAnswer, ADiagonalWallWhoseCellsShareEdgesHasNoGap) {
    for (const int wall : {1, 8, 9, 64, 65}) {
        const Grid<float> ground = terrain_from(90, 90, [&](int col, int row) {
            return col + row == wall || col + row == wall + 1 ? 50 : 0;
        });
        with_r3_and_r2(plain_job(ground, {0, 0}), [&](const ViewshedMaps& maps) {
            for (int row = 0; row < 90; ++row) {
                for (int col = std::max(0, wall + 3 - row); col < 90; ++col) {
                    ASSERT_EQ((maps.verdicts[{col, row}]), hidden) << "wall at " << wall;
                }
            }
        });
    }
}

TEST_P(KnownAnswer, ARingOneCellThickHidesAllBehindIt) {
    for (const int radius : {1, 8, 31, 32, 33}) {
        const Grid<float> ground = terrain_from(91, 91, [&](int col, int row) {
            return std::max(std::abs(col - 45), std::abs(row - 45)) == radius ? 100 : 0;
        });
        with_r3_and_r2(plain_job(ground, {45, 45}), [&](const ViewshedMaps& maps) {
            EXPECT_EQ(maps.count(hidden), 91 * 91 - (2 * radius + 1) * (2 * radius + 1));
        });
    }
}

TEST_P(KnownAnswer, FromACliffEdgeTheFootIsSeenAndFromACellBackItIsNot) {
    const Grid<float> ground = typed_out({{10, 10, 0, 0, 0, 0, 0, 0}});
    with_r3_and_r2(plain_job(ground, {1, 0}),
                   [](const auto& maps) { EXPECT_THAT(picture(maps), ElementsAre("########")); });
    with_r3_and_r2(plain_job(ground, {0, 0}),
                   [](const auto& maps) { EXPECT_THAT(picture(maps), ElementsAre("##....##")); });
}

TEST_P(KnownAnswer, FromOrbitEveryValleyIsSeen) {
    const Grid<float> ground = hills(150, 131, 1);
    ViewshedJob job = plain_job(ground, {0, 130});
    job.eye_height = 1e6;
    job.drop_per_square_metre = standard_drop;
    with_r3_and_r2(job, [](const auto& maps) { EXPECT_EQ(maps.count(seen), 150 * 131); });
}

TEST_P(KnownAnswer, ARangeSmallerThanACellLeavesTheObserversOwn) {
    const Grid<float> ground(3, 3, 5);
    ViewshedJob job = plain_job(ground, {1, 1});
    job.limits.max_distance = 10;
    with_r3_and_r2(job, [](const auto& maps) {
        EXPECT_THAT(picture(maps), ElementsAre("   ", " # ", "   "));
    });
}

TEST_P(KnownAnswer, ARasterOfOneCell) {
    const Grid<float> ground(1, 1, 5);
    with_r3_and_r2(plain_job(ground, {0, 0}),
                   [](const auto& maps) { EXPECT_THAT(picture(maps), ElementsAre("#")); });
}

TEST_P(KnownAnswer, NodataBlocksNothingButACentreBesideItDoes) {
    const Grid<float> ground = typed_out({{0, 0, nodata, 0, 0},  //
                                          {0, 0, 50, 0, 0},
                                          {0, 0, nodata, 0, 0}});
    with_r3_and_r2(plain_job(ground, {0, 1}), [](const auto& maps) {
        EXPECT_THAT(picture(maps), ElementsAre("## ##", "###..", "## ##"));
    });
}

TEST_P(KnownAnswer, RangesIncludeTheirEnds) {
    const Grid<float> ground(5, 5, 0);
    ViewshedJob job = plain_job(ground, {2, 2});
    job.limits = {.min_distance = 30, .max_distance = 60};
    with_r3_and_r2(job, [](const auto& maps) {
        EXPECT_THAT(picture(maps), ElementsAre("  #  ", " ### ", "## ##", " ### ", "  #  "));
    });
}

TEST_P(KnownAnswer, ASectorRunsClockwiseAndMayPassNorth) {
    const Grid<float> ground(5, 5, 0);
    ViewshedJob job = plain_job(ground, {2, 2});
    job.limits = {.azimuth_start = 315, .azimuth_end = 90};
    with_r3_and_r2(job, [](const auto& maps) {
        EXPECT_THAT(picture(maps), ElementsAre("#####", " ####", "  ###", "     ", "     "));
    });
    job.limits = {.azimuth_start = 90, .azimuth_end = 0};
    with_r3_and_r2(job, [](const auto& maps) {
        EXPECT_THAT(picture(maps), ElementsAre("###  ", "###  ", "#####", "#####", "#####"));
    });
    job.limits = {.azimuth_start = 0, .azimuth_end = 180};
    with_r3_and_r2(job, [](const auto& maps) {
        EXPECT_THAT(picture(maps), ElementsAre("  ###", "  ###", "  ###", "  ###", "  ###"));
    });
}

TEST_P(KnownAnswer, PitchLimitsCutOffTheNearAndTheFar) {
    const Grid<float> ground(8, 1, 0);
    ViewshedJob job = plain_job(ground, {0, 0});
    job.eye_height = 60;
    job.limits = {.min_pitch = -45, .max_pitch = -20};  // 60 m to 165 m away
    with_r3_and_r2(job,
                   [](const auto& maps) { EXPECT_THAT(picture(maps), ElementsAre("  ####  ")); });
}

TEST_P(KnownAnswer, ScreeningBlocksWhileBothEndsStandOnTheGround) {
    const Grid<float> ground(6, 1, 0);
    const Grid<float> woods = typed_out({{0, 0, 10, 0, 30, 0}});
    ViewshedJob job = plain_job(ground, {0, 0});
    job.screening = woods.view();
    with_r3_and_r2(job, [](const ViewshedMaps& maps) {
        EXPECT_THAT(maps.required_height.view().cells(),
                    Pointwise(FloatNear(1e-4), std::array{0, 0, 10, 14, 30, 37}));
    });
}

}  // namespace
}  // namespace terracast::test
