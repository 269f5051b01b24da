#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <complex>
#include <numbers>

#include "tests/support/back_ends.hpp"
#include "tests/support/flow_runs.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using namespace kernels;
using std::numbers::pi;

double sum_of(const Grid<double>& grid) {
    return std::accumulate(grid.view().cells().begin(), grid.view().cells().end(), 0.0);
}

bool have_same_bits(const reference::Flow& a, const reference::Flow& b) {
    const auto same = [&](Grid<double> reference::Flow::* grid) {
        return std::ranges::equal((a.*grid).view().cells(), (b.*grid).view().cells());
    };
    return same(&reference::Flow::thickness) && same(&reference::Flow::peak) &&
           same(&reference::Flow::arrival) && a.rest == b.rest;
}

/// Falls 2 m a cell towards `angle`, from the columns' direction to the rows'. A heap lies in its
/// middle.
Slide plane(int side, double angle) {
    Slide slide(side, side);
    for_each_cell(slide.surface.view(), slide.surface.view().window(),
                  [&](Cell cell, double& height) {
                      const double col = cell.col - (side - 1) / 2.0;
                      const double row = cell.row - (side - 1) / 2.0;
                      slide.source[cell] = std::hypot(col, row) < 4 ? 3 : 0;
                      height = 1000 - 2 * (col * std::cos(angle) + row * std::sin(angle));
                  });
    return slide;
}

Slide rough_hills(std::uint32_t seed, int cols, int rows) {
    Grid<float> heights = hills(cols, rows, seed);
    punch_voids(heights, seed);
    Dice dice(seed);
    Slide slide(cols, rows);
    for_each_cell(heights.view(), heights.view().window(), [&](Cell cell, float height) {
        slide.surface[cell] = height / 7.0;
        if (!std::isnan(height) && dice.below(150) == 0) slide.source[cell] = dice.between(0, 30);
    });
    return slide;
}

std::vector<FlowRule> every_kind_of_rule() {
    std::vector<FlowRule> rules;
    rules.reserve(16);
    for (int kind = 0; kind < 16; ++kind) {
        rules.push_back({.adherence = kind % 3 * 0.02,
                         .relaxation = kind % 5 == 0 ? 1 : 0.5,
                         .least_drop = (kind & 1) * 0.4,
                         .volume_factor = 0.5 + kind / 10.0,
                         .spreading = static_cast<Spreading>(kind >> 1 & 1),
                         .boundary = static_cast<Boundary>(kind >> 2 & 1),
                         .surface_includes_source = kind < 8});
    }
    return rules;
}

TEST(ReferenceFlow, SharesALayerAsWorkedOutOnPaper) {
    // 5 m may move. The five levels 1, 0, 2, 9 and 3 average 4 with it; without the 9, 2.75; and
    // without the 3, 8/3.
    Slide slide(3, 3);
    std::ranges::copy(std::array{50, 0, 50, 2, 6, 9, 50, 3, 50}, slide.surface.view().data);
    slide.source[{1, 1}] = 6;
    const reference::Flow flow = reference::flow(slide.ground(), {.adherence = 1}, 1);
    EXPECT_THAT(flow.thickness.view().cells(),
                testing::Pointwise(testing::DoubleNear(1e-15),
                                   {0.0, 4 / 3.0, 0.0, 1 / 3.0, 13 / 3.0, 0.0, 0.0, 0.0, 0.0}));
}

using Flowing = OnEveryBackEnd;
TERRACAST_ON_EVERY_BACK_END(Flowing);

TEST_P(Flowing, ActiveTilesAndBatchesChangeNothing) {
    const std::vector<FlowRule> rules = every_kind_of_rule();
    for (const Cell size : {Cell{67, 41}, Cell{16, 8}}) {
        Slide slide = rough_hills(size.col, size.col, size.row);
        if (size.col == 16) {
            slide.source[{8, 3}] = std::isnan(slide.surface[{8, 3}]) ? 0 : 9;
            slide.least_drop = {16, 8, 0};
            std::fill_n(slide.least_drop.view().data, 70, 0.7);
        }
        const std::vector<reference::Flow> ours = slide.run(rules, 150, device());
        for (std::size_t run = 0; run < rules.size(); ++run) {
            const reference::Flow theirs = reference::flow(slide.ground(), rules[run], 150);
            EXPECT_TRUE(have_same_bits(ours[run], theirs)) << size.col << " columns, rule " << run;
            EXPECT_NEAR(ours[run].lost, theirs.lost, 1e-11);
            EXPECT_GE(std::ranges::min(ours[run].thickness.view().cells()), 0);
            EXPECT_NEAR((sum_of(ours[run].thickness) + ours[run].lost) / sum_of(slide.source),
                        rules[run].volume_factor, 1e-9);
        }
    }
}

TEST_P(Flowing, TheLedgerBalancesOverEachEdgeAndIntoNodata) {
    for (int way = 0; way < 5; ++way) {
        Slide slide = plane(21, way * pi / 2);
        for (int row = 0; way == 4 && row < 21; ++row) slide.surface[{16, row}] = nodata;
        const double released = sum_of(slide.source);
        const reference::Flow open = slide.run({.surface_includes_source = false}, 300, device());
        EXPECT_GT(open.lost, 0.9 * released);
        EXPECT_NEAR((sum_of(open.thickness) + open.lost) / released, 1, 1e-12);
        const reference::Flow held = slide.run({.boundary = Boundary::wall}, 300, device());
        EXPECT_EQ(held.lost, 0);
        EXPECT_NEAR(sum_of(held.thickness) / released, 1, 1e-12);
    }
}

TEST_P(Flowing, SpreadingBySlopeFollowsTheFallLine) {
    const auto stray = [&](double degrees, Spreading spreading, double least_drop = 0) {
        const Slide slide = plane(121, degrees * pi / 180);
        const reference::Flow flow = slide.run(
            {.least_drop = least_drop, .spreading = spreading, .surface_includes_source = false},
            60, device());
        std::complex<double> time_step;
        for_each_cell(
            flow.thickness.view(), slide.surface.view().window(), [&](Cell cell, double thickness) {
                time_step += thickness * std::complex<double>(cell.col - 60, cell.row - 60);
            });
        EXPECT_GT(std::abs(time_step) / sum_of(slide.source), 10);
        return std::abs(std::arg(time_step / std::polar(1.0, degrees * pi / 180))) * 180 / pi;
    };
    for (int degrees = 0; degrees < 360; degrees += 11) {
        EXPECT_LT(stray(degrees, Spreading::slope), 1) << degrees;
        EXPECT_LT(stray(degrees, Spreading::slope, 1.5), 1) << degrees << " with friction";
    }
    EXPECT_GT(stray(22.5, Spreading::minimise), 10);
}

TEST(FlowOnThreads, GivesTheSameBitsForAnyNumber) {
    const Slide slide = rough_hills(5, 400, 300);
    const reference::Flow alone =
        tbb::task_arena(1).execute([&] { return slide.run(FlowRule{}, 40, {}); });
    EXPECT_TRUE(have_same_bits(slide.run(FlowRule{}, 40, {}), alone));
    EXPECT_TRUE(have_same_bits(reference::flow(slide.ground(), {}, 40), alone));
}

}  // namespace
}  // namespace terracast::test
