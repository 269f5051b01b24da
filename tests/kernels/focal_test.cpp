#include "kernels/focal/focal.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/reference/focal.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using kernels::FocalRegion;
using kernels::FocalWindow;

constexpr int statistic_count = static_cast<int>(Statistic::variety) + 1;

/// A tile of random values, whose left and right parts have windows of random runs.
struct FocalTrial {
    explicit FocalTrial(Dice& dice, std::optional<Window> large = {})
        : reach{(large ? dice.below(110) : 0) + dice.below(dice.below(2) == 0 ? 4 : 20),
                dice.below(8)},
          tile(large.value_or(Window{dice.below(9), dice.below(9), 2 + dice.below(300),
                                     1 + dice.below(dice.below(5) == 0 ? 70 : 4)})),
          held(tile.grown(reach)),
          existing(dice.below(2) == 0 ? tile : held),
          cells(held.cols, held.rows),
          focal{.percentile = dice.between(0, 100), .holes = static_cast<Holes>(dice.below(3))} {
        const int kinds = dice.below(2) == 0 ? 5 : 100'000;
        const int one_hole_in = std::array{2, 300, 1'000'000}.at(dice.below(3));
        for_each_cell(cells.view(), held, [&](Cell cell, double& value) {
            const bool is_known = existing.contains(cell) && dice.below(one_hole_in) > 0;
            value = is_known ? 3000 + dice.below(kinds) / 7.0 : nodata;
        });
        const Tiling parts{tile, 1 + std::max(dice.below(tile.cols), tile.cols / 2), tile.rows};
        for (int part = 0; part < parts.size(); ++part) {
            const auto window = std::make_shared<FocalWindow>();
            for (int row = -reach.row; row <= reach.row; ++row) {
                for (int col = -reach.col + dice.below(3); col <= reach.col;
                     col += 1 + dice.below(3)) {
                    const int length = std::min(1 + dice.below(60), reach.col + 1 - col);
                    window->runs.push_back({std::exchange(col, col + length), row, length, 1});
                }
            }
            regions.push_back({parts[part], window});
        }
        for (int index = 0; index < statistic_count; ++index) {
            focal.statistics.push_back(static_cast<Statistic>(index));
        }
    }

    std::vector<Grid<double>> run(Window part, Device device) const {
        std::vector<Grid<double>> grids(focal.statistics.size());
        std::vector<GridView<double>> views;
        views.reserve(grids.size());
        for (Grid<double>& grid : grids) {
            views.push_back((grid = {part.cols, part.rows, -1}).view());
        }
        Progress progress;
        kernels::focal_statistics(focal, {cells.view(), held, existing, part, regions}, views,
                                  device, progress);
        return grids;
    }

    std::vector<double> expected_at(Cell cell, const FocalWindow& window) const {
        std::vector<double> values;
        bool is_spoilt = focal.holes != Holes::fill && std::isnan(cells[held.local(cell)]);
        for (const Window run : window.runs) {
            for (int col = run.col; col < run.end_col(); ++col) {
                const Cell other{cell.col + col, cell.row + run.row};
                if (const double value = cells[held.local(other)]; !std::isnan(value)) {
                    values.push_back(value);
                } else if (focal.holes == Holes::spread && existing.contains(other)) {
                    is_spoilt = true;
                }
            }
        }
        if (!is_spoilt && !values.empty()) {
            return reference::statistics_of(values, focal.percentile);
        }
        std::vector<double> none(statistic_count, nodata);
        if (!is_spoilt) none[static_cast<int>(Statistic::count)] = 0;
        return none;
    }

    Cell reach;
    Window tile;
    Window held;
    Window existing;
    Grid<double> cells;
    kernels::Focal focal;
    std::vector<FocalRegion> regions;
};

std::vector<double> values_at(const std::vector<Grid<double>>& grids, Cell cell) {
    std::vector<double> values;
    values.reserve(grids.size());
    for (const Grid<double>& grid : grids) values.push_back(grid[cell]);
    return values;
}

class FocalStatistics : public OnEveryBackEnd {};

TERRACAST_ON_EVERY_BACK_END(FocalStatistics);

TEST_P(FocalStatistics, AgreeWithTheReference) {
    Dice dice(3);
    for (int number = 0; number < 80; ++number) {
        const FocalTrial trial(dice);
        const std::vector<Grid<double>> found = trial.run(trial.tile, device());
        for (const FocalRegion& region : trial.regions) {
            for (int sample = 0; sample < 100; ++sample) {
                const Cell cell = dice.cell_in(region.cells);
                std::vector<double> values = values_at(found, trial.tile.local(cell));
                std::vector<double> expected = trial.expected_at(cell, *region.window);
                for (auto* const each : {&values, &expected}) {
                    (*each)[static_cast<int>(Statistic::sum)] /= 600;
                }
                ASSERT_THAT(values,
                            testing::Pointwise(testing::NanSensitiveDoubleNear(1e-10), expected))
                    << number;
            }
        }
    }
}

TEST_P(FocalStatistics, SmallMediansOfFloatsAgreeWithTheReference) {
    Dice dice(5);
    for (int number = 0; number < 60; ++number) {
        FocalTrial trial(dice);
        const int size = std::array{5, 9, 13, 25, 29}.at(number % 5);
        if (trial.reach.col < 3 || trial.reach.row < 2) continue;
        const auto window = std::make_shared<FocalWindow>();
        for (int row = 0; 7 * row < size; ++row) {
            window->runs.push_back({-3, row - 2, std::min(7, size - 7 * row), 1});
        }
        trial.regions = {{trial.tile, window}};
        trial.focal.statistics = {Statistic::median};
        for (double& value : trial.cells.view().cells()) value = static_cast<float>(value);
        trial.cells[trial.held.local(dice.cell_in(trial.tile))] += 1e-9;  // No float holds it.
        const std::vector<Grid<double>> found = trial.run(trial.tile, device());
        for_each_cell(found.front().view(), trial.tile, [&](Cell cell, double median) {
            const double expected =
                trial.expected_at(cell, *window).at(static_cast<int>(Statistic::median));
            ASSERT_THAT(median, testing::NanSensitiveDoubleEq(expected)) << number;
        });
    }
}

TEST_P(FocalStatistics, HaveTheSameBitsInAnyTile) {
    Dice dice(4);
    for (int number = 0; number < 40; ++number) {
        const FocalTrial trial(dice);
        const std::vector<Grid<double>> whole = trial.run(trial.tile, device());
        const Window part =
            enclosing(Window::of(dice.cell_in(trial.tile)), Window::of(dice.cell_in(trial.tile)));
        const std::vector<Grid<double>> found = trial.run(part, device());
        for (int sample = 0; sample < 100; ++sample) {
            const Cell cell = dice.cell_in(part);
            ASSERT_THAT(values_at(found, part.local(cell)),
                        testing::Pointwise(testing::NanSensitiveDoubleNear(0),
                                           values_at(whole, trial.tile.local(cell))));
        }
    }
}

class FocalOnCuda : public OnCuda {};

TEST_F(FocalOnCuda, EachStatisticHasTheValuesOfTheCpu) {
    Dice dice(6);
    for (int number = 0; number < 2 * statistic_count + 4; ++number) {
        // Some tiles have several blocks.
        FocalTrial trial(dice,
                         number % 5 == 0 ? Window{-3, 5, 1100, 1030} : Window{2, -9, 200, 90});
        if (number < 2 * statistic_count) {
            trial.focal.statistics = {static_cast<Statistic>(number / 2)};
        }
        const std::vector<Grid<double>> expected = trial.run(trial.tile, {});
        for (std::size_t index = 0; const Grid<double>& found : trial.run(trial.tile, {0})) {
            EXPECT_TRUE(std::ranges::equal(
                found.view().cells(), expected[index++].view().cells(),
                [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }))
                << number << ", " << index;
        }
    }
}

}  // namespace
}  // namespace terracast::test
