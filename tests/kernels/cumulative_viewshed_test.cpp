// Many observers at once against the same observers one by one, on every back end.
#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <cmath>

#include "kernels/visibility/cumulative.hpp"
#include "kernels/visibility/siting.hpp"
#include "tests/reference/siting.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/field.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

using kernels::Viewpoint;
using kernels::ViewshedAlgorithm;

constexpr std::array algorithms{ViewshedAlgorithm::r3, ViewshedAlgorithm::r2};

struct Merged {
    Merged(Window cells, std::size_t observers)
        : sums(cells.cols, cells.rows, 0),
          required_height(cells.cols, cells.rows, nodata),
          nearest(cells.cols, cells.rows, nodata),
          visible_height(cells.cols, cells.rows, 0),
          seen_cells(observers) {}

    Grid<double> sums;
    Grid<float> required_height;
    Grid<float> nearest;
    Grid<float> visible_height;
    std::vector<std::uint64_t> seen_cells;
    std::vector<std::vector<bool>> seen;  ///< By observer and cell.
    kernels::Bitmaps bitmaps;
};

class ManyObservers : public OnEveryBackEnd {
protected:
    ManyObservers() { punch_voids(ground, 3); }

    /// Each with its own heights, scale, range and weight, and some with a sector or no target.
    void scatter(int count, std::uint32_t seed) {
        Dice dice(seed);
        while (std::ssize(viewpoints) < count) {
            const Cell cell = dice.cell_in(ground.view().window());
            if (std::isnan(ground[cell])) continue;
            const int reach = 1 + dice.below(170);
            viewpoints.push_back({.metric = {{dice.between(24, 30), 1}, {-2, -31}},
                                  .targets = overlap(Window::of(cell).grown(reach), cells),
                                  .observer = cell,
                                  .eye_height = dice.between(1, 150),
                                  .target_height = 2.0 * dice.below(2),
                                  .drop_per_square_metre = standard_drop,
                                  .limits = {.min_distance = 40.0 * dice.below(3),
                                             .max_distance = 24.0 * reach,
                                             .azimuth_start = dice.below(3) == 0 ? 100.0 : 0.0},
                                  .r2_reach = reach});
            weights.push_back(dice.below(9) / 4.0);
        }
        viewpoints.push_back(viewpoints[2]);  // A tie for the nearest.
        weights.push_back(1);
    }

    Merged together(ViewshedAlgorithm algorithm, bool with_heights, Device on) {
        for (Viewpoint& each : viewpoints) {
            each = on_its_ground({each, ground.view(), screening.view()});
        }
        Merged all(cells, viewpoints.size());
        kernels::CumulativeResults results{.sums = all.sums.view(),
                                           .nearest = all.nearest.view(),
                                           .seen_cells = all.seen_cells,
                                           .bitmaps = &all.bitmaps};
        if (with_heights) {
            results.required_height = all.required_height.view();
            results.visible_height = all.visible_height.view();
        }
        const kernels::DeviceDem dem(ground.view(), screening.view(), true, on, unwatched);
        kernels::cumulative_viewshed(dem, {viewpoints, weights, cells, algorithm}, results,
                                     unwatched);
        return all;
    }

    Merged one_by_one(ViewshedAlgorithm algorithm) {
        Merged all(cells, viewpoints.size());
        Grid<double> shortest(cells.cols, cells.rows, HUGE_VAL);
        for (std::size_t index = 0; index < viewpoints.size(); ++index) {
            const Viewpoint& each = viewpoints[index];
            all.seen.emplace_back(cells.size());
            if (each.targets.empty()) continue;
            const ViewshedMaps maps =
                run({each, ground.view(), screening.view(), algorithm}, device());
            for_each_cell(maps.verdicts.view(), each.targets, [&](Cell cell, std::uint8_t verdict) {
                const Cell own = each.targets.local(cell);
                const Cell at = cells.local(cell);
                all.required_height[at] =
                    std::fmin(all.required_height[at], maps.required_height[own]);
                all.visible_height[at] =
                    std::fmax(all.visible_height[at],
                              static_cast<float>(each.eye_height) - maps.source_height[own]);
                if (verdict != kernels::verdict::seen) return;
                all.sums[at] += weights[index];
                all.seen.back()[at.row * cells.cols + at.col] = true;
                ++all.seen_cells[index];
                const double metres =
                    each.metric.offset(cell.col - each.observer.col, cell.row - each.observer.row)
                        .length();
                if (metres < shortest[at]) {
                    std::tie(shortest[at], all.nearest[at]) = std::pair(metres, index);
                }
            });
        }
        for_each_cell(all.sums.view(), cells, [&](Cell cell, double& sum) {
            if (std::isnan(ground[cell])) sum = all.visible_height[cells.local(cell)] = nodata;
        });
        return all;
    }

    static void expect_same(const Merged& actual, const Merged& expected, bool with_heights) {
        EXPECT_TRUE(std::ranges::equal(
            actual.sums.view().cells(), expected.sums.view().cells(),
            [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }));
        EXPECT_TRUE(same_cells(actual.nearest, expected.nearest));
        EXPECT_EQ(actual.seen_cells, expected.seen_cells);
        if (!with_heights) return;
        EXPECT_TRUE(same_cells(actual.required_height, expected.required_height));
        EXPECT_TRUE(same_cells(actual.visible_height, expected.visible_height));
    }

    void expect_single_viewsheds() {
        for (const auto algorithm : algorithms) {
            const Merged expected = one_by_one(algorithm);
            EXPECT_GT(std::ranges::max(expected.seen_cells), 1000);
            for (const bool with_heights : {false, true}) {
                const Merged actual = together(algorithm, with_heights, device());
                expect_same(actual, expected, with_heights);
                for (std::size_t index = 0; index < viewpoints.size(); ++index) {
                    std::vector<bool> seen(cells.size());
                    actual.bitmaps.for_each_word(index, [&](Cell word, std::uint32_t bits) {
                        kernels::for_each_cell_in(word, bits, [&](Cell cell) {
                            seen.at(cell.row * cells.cols + cell.col) = true;
                        });
                    });
                    ASSERT_EQ(seen, expected.seen[index]) << index;
                }
            }
        }
    }

    Grid<float> ground = hills(331, 197, 3);
    Grid<float> screening;
    Window cells{37, 11, 283, 171};
    std::vector<Viewpoint> viewpoints;
    std::vector<double> weights;
    Progress unwatched;
};
TERRACAST_ON_EVERY_BACK_END(ManyObservers);

TEST_P(ManyObservers, GiveTheBitsOfSingleViewsheds) {
    scatter(25, 1);
    viewpoints[4].targets = {};
    expect_single_viewsheds();
}

TEST_P(ManyObservers, BehindScreening) {
    scatter(9, 2);
    screening = terrain_from(ground.cols(), ground.rows(), [&](int col, int row) {
        return ground[{col, row}] + ((col / 9 + row / 7) % 5 == 0 ? 18.0F : 0.0F);
    });
    expect_single_viewsheds();
}

TEST_P(ManyObservers, AreCountedPast65535) {
    ground = typed_out({{0, 0, 50, 0, 0}, {0, 0, 50, 0, 0}});
    cells = ground.view().window();
    viewpoints.assign(66'000, plain_job(ground, {0, 0}));
    viewpoints.insert(viewpoints.end(), 300, plain_job(ground, {4, 1}));
    for (const auto algorithm : algorithms) {
        const Merged all = together(algorithm, false, device());
        EXPECT_THAT(std::span(all.sums.view().row(1), 5),
                    testing::ElementsAre(66'000, 66'000, 66'300, 300, 300));
        EXPECT_EQ((all.nearest[{3, 0}]), 66'000);
        EXPECT_EQ(std::ranges::count(all.seen_cells, 6), 66'300);
        EXPECT_THAT(std::span(all.bitmaps.words).subspan(2 * 66'000 - 1, 2),
                    testing::ElementsAre(0b00111, 0b11100));
    }
}

TEST_P(ManyObservers, GiveTheBitsOfOneCpuThread) {
    scatter(12, 3);
    for (Dice dice(4); double& weight : weights) weight = std::exp(dice.between(-9, 9));
    for (const auto algorithm : algorithms) {
        const Merged expected =
            tbb::task_arena(1).execute([&] { return together(algorithm, true, {}); });
        expect_same(together(algorithm, true, device()), expected, true);
    }
}

TEST_P(ManyObservers, AreSitedAsByThePlainGreedyMethod) {
    scatter(70, 5);
    const Merged expected = one_by_one(ViewshedAlgorithm::r3);
    const kernels::Bitmaps bitmaps = together(ViewshedAlgorithm::r3, false, device()).bitmaps;
    Dice dice(6);
    for (const bool even : {true, false}) {
        std::vector<double> worth(cells.size(), 1);
        if (!even) {
            std::ranges::generate(worth, [&] { return dice.below(300) == 0 ? dice.below(4) : 0; });
        }
        const GridView<const double> grid{worth.data(), cells.cols, cells.rows};
        const std::vector<kernels::Pick> all =
            kernels::pick_greedily(bitmaps, {grid, 1000}, unwatched);
        EXPECT_TRUE(std::ranges::equal(all, reference::greedy_picks(expected.seen, worth), {},
                                       &kernels::Pick::candidate));
        ASSERT_GT(all.size(), 7);
        EXPECT_EQ(kernels::pick_greedily(bitmaps, {grid, 3}, unwatched).size(), 3);
        EXPECT_EQ(kernels::pick_greedily(bitmaps, {grid, 1000, all[6].coverage}, unwatched).size(),
                  7);
        if (even) {
            EXPECT_EQ(all[0].added, std::ranges::max(expected.seen_cells));
            EXPECT_DOUBLE_EQ(all[1].coverage,
                             (all[0].added + all[1].added) / static_cast<double>(cells.size()));
        }
    }
}

}  // namespace
}  // namespace terracast::test
