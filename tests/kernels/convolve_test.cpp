#include "kernels/filters/convolve.hpp"

#include <gmock/gmock.h>

#include <array>

#include "tests/reference/convolution.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using kernels::Convolution;
using reference::Heights;

constexpr std::array edges{"shrink", "nearest", "mirror", "wrap"};
constexpr std::array holes{"ignore", "fill", "spread"};

bool is_same(float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }

class Convolve : public OnEveryBackEnd {
protected:
    static Grid<float> run(const Convolution& convolution, const Grid<float>& cells,
                           Device on = device()) {
        Grid<float> values(cells.cols(), cells.rows(), -1);
        Progress progress;
        kernels::convolve(convolution, cells.view(), {values.view()}, on, progress);
        return values;
    }

    /// Values up to 255, of which one in 40 is nodata.
    static Grid<float> noise(Dice& dice) {
        Grid<float> cells(1 + dice.below(dice.below(3) == 0 ? 4 : 90),
                          1 + dice.below(dice.below(3) == 0 ? 4 : 40));
        for (float& cell : cells.view().cells()) {
            cell = dice.below(40) == 0 ? nodata : static_cast<float>(dice.below(256));
        }
        return cells;
    }

    static Convolution drawn(Dice& dice) {
        const bool is_separable = dice.below(3) == 0;
        const int lowest = is_separable || dice.below(2) == 0 ? 0 : -3;
        Convolution convolution{
            .cols = 1 + 2 * dice.below(5),
            .form = is_separable ? Convolution::Form::separable : Convolution::Form::matrix,
            .normalise = dice.below(3) > 0,
            .edge = static_cast<Edge>(dice.below(4)),
            .holes = static_cast<Holes>(dice.below(3)),
            .passes = 1 + dice.below(3)};
        const int rows = is_separable ? 1 : 1 + 2 * dice.below(3);
        for (int tap = 0; tap < rows * convolution.cols; ++tap) {
            convolution.weights.push_back(static_cast<float>(lowest + dice.below(7)) / 4);
        }
        convolution.weights.front() += 2;
        return convolution;
    }

    static Heights widened(std::span<const float> values, int cols) {
        return {cols, static_cast<int>(values.size()) / cols, {values.begin(), values.end()}};
    }

    static Heights matrix_of(const Convolution& convolution) {
        if (convolution.form != Convolution::Form::separable) {
            return widened(convolution.weights, convolution.cols);
        }
        Heights product{convolution.cols, convolution.cols, {}};
        for (const double down : convolution.weights) {
            for (const double across : convolution.weights) product.values.push_back(down * across);
        }
        return product;
    }
};

TERRACAST_ON_EVERY_BACK_END(Convolve);

TEST_P(Convolve, TakesTheMatrixAsItIsTyped) {
    const Grid<float> cells = typed_out({{1, 2, 3}, {4, 5, 6}});
    const Convolution from_the_right{.weights = {0, 0, 1}, .cols = 3, .edge = Edge::wrap};
    EXPECT_THAT(run(from_the_right, cells).view().cells(), testing::ElementsAre(2, 3, 1, 5, 6, 4));
    const Convolution mean{.weights = {1, 1, 1}, .cols = 3};
    EXPECT_THAT(run(mean, cells).view().cells(), testing::ElementsAre(1.5, 2, 2.5, 4.5, 5, 5.5));
}

TEST_P(Convolve, AgreesWithTheReference) {
    Dice dice(7);
    for (int trial = 0; trial < 300; ++trial) {
        const Grid<float> cells = noise(dice);
        const Convolution convolution = drawn(dice);
        const Heights matrix = matrix_of(convolution);
        Heights expected = widened(cells.view().cells(), cells.cols());
        double size = 0;
        double total = 0;
        for (const double weight : matrix.values) {
            size += std::abs(weight);
            total += weight;
        }
        // Rounding errors grow with the greatest value that the passes could reach.
        double bound = 255;
        for (int pass = 0; pass < convolution.passes; ++pass) {
            expected = reference::convolved(
                expected, matrix, edges.at(static_cast<int>(convolution.edge)),
                holes.at(static_cast<int>(convolution.holes)), convolution.normalise);
            bound *= size / (convolution.normalise && total != 0 ? std::abs(total) : 1);
        }
        const Grid<float> values = run(convolution, cells);
        ASSERT_THAT(
            widened(values.view().cells(), cells.cols()).values,
            testing::Pointwise(testing::NanSensitiveDoubleNear(1e-6 * bound), expected.values))
            << trial;
    }
}

TEST_P(Convolve, SobelOfAPlaneAtAnyAltitude) {
    Grid<float> plane(70, 9);
    for_each_cell(plane.view(), plane.view().window(), [](Cell cell, float& height) {
        height = 8000 + static_cast<float>(3 * cell.col - 4 * cell.row) / 1024;
    });
    plane[{40, 4}] = nodata;
    Grid<float> length(70, 9);
    Grid<float> x(70, 9);
    Grid<float> y(70, 9);
    Progress progress;
    kernels::convolve({{-1, 0, 1, -2, 0, 2, -1, 0, 1}, 3, Convolution::Form::gradient},
                      plane.view(), {length.view(), x.view(), y.view()}, device(), progress);
    for (int col = 1; col < 69; ++col) {
        const float unit = std::abs(col - 40) > 1 ? 8.0F / 1024 : nodata;
        const Cell cell{col, 3};
        EXPECT_THAT((std::array{x[cell], y[cell], length[cell]}),
                    testing::Pointwise(testing::NanSensitiveFloatEq(),
                                       std::array{3 * unit, 4 * unit, 5 * unit}));
    }
}

/// Gaussians that have a shape for each cell.
struct Gaussians {
    Gaussians(const Grid<float>& cells, float cols, float rows, float slant)
        : sigma_cols(cells.cols(), cells.rows(), cols),
          sigma_rows(cells.cols(), cells.rows(), rows),
          shear(cells.cols(), cells.rows(), slant) {}

    Grid<float> applied_to(const Grid<float>& cells, Device device) const {
        Grid<float> values(cells.cols(), cells.rows(), -1);
        Progress progress;
        kernels::convolve(convolution, cells.view(), {values.view()}, device, progress,
                          {sigma_cols.view(), sigma_rows.view(), shear.view()});
        return values;
    }

    Convolution convolution{.form = Convolution::Form::gaussian, .reach = {{30, 30}, 30}};
    Grid<float> sigma_cols;
    Grid<float> sigma_rows;
    Grid<float> shear;
};

/// The whole matrix, whose weights add up to 1. Its rows move by whole cells.
Heights gaussian_matrix(double sigma_cols, double sigma_rows, int shear) {
    const auto along = static_cast<int>(std::lround(4 * sigma_cols));
    const auto down = static_cast<int>(std::lround(4 * sigma_rows));
    const int across = along + std::abs(shear) * down;
    Heights matrix{2 * across + 1, 2 * down + 1, {}};
    double total = 0;
    for (int row = -down; row <= down; ++row) {
        for (int col = -across; col <= across; ++col) {
            const double distance = std::hypot((col - shear * row) / sigma_cols, row / sigma_rows);
            const bool is_cut_off = std::abs(col - shear * row) > along;
            total +=
                matrix.values.emplace_back(is_cut_off ? 0 : std::exp(-distance * distance / 2));
        }
    }
    for (double& weight : matrix.values) weight /= total;
    return matrix;
}

TEST_P(Convolve, GaussiansOfEachCellAgreeWithTheReference) {
    Dice dice(9);
    for (int trial = 0; trial < 60; ++trial) {
        const Grid<float> cells = noise(dice);
        const float cols = 0.21F + 0.3F * static_cast<float>(dice.below(8));
        const float rows = 0.21F + 0.3F * static_cast<float>(dice.below(8));
        const int edge = dice.below(4);
        const int hole = dice.below(3);
        // Only where rows wrap does a slanted line meet the cells that the matrix meets.
        const int shear = static_cast<Edge>(edge) == Edge::wrap ? dice.below(5) - 2 : 0;
        Gaussians gaussians(cells, cols, rows, static_cast<float>(shear));
        gaussians.convolution.edge = static_cast<Edge>(edge);
        gaussians.convolution.holes = static_cast<Holes>(hole);
        gaussians.convolution.normalise = trial % 3 > 0;
        const Heights expected = reference::convolved(
            widened(cells.view().cells(), cells.cols()), gaussian_matrix(cols, rows, shear),
            edges.at(edge), holes.at(hole), trial % 3 > 0);
        const Grid<float> values = gaussians.applied_to(cells, device());
        ASSERT_THAT(widened(values.view().cells(), cells.cols()).values,
                    testing::Pointwise(testing::NanSensitiveDoubleNear(1e-3), expected.values))
            << trial;
    }
}

TEST_P(Convolve, GaussiansOfEachCellHaveTheBitsOfTheCpu) {
    if (!device().gpu) GTEST_SKIP() << "This is the CPU.";
    Dice dice(10);
    for (int trial = 0; trial < 40; ++trial) {
        const Grid<float> cells = noise(dice);
        Gaussians gaussians(cells, 0, 0, 0);
        for_each_cell(gaussians.shear.view(), cells.view().window(), [&](Cell cell, float& shear) {
            const float none = dice.below(50) == 0 ? nodata : 0;
            shear = none + static_cast<float>(dice.below(3) * (dice.below(99) - 49)) / 23;
            gaussians.sigma_cols[cell] = none + static_cast<float>(1 + dice.below(99)) / 11;
            gaussians.sigma_rows[cell] = none + static_cast<float>(1 + dice.below(99)) / 11;
        });
        gaussians.convolution.edge = static_cast<Edge>(dice.below(4));
        const Grid<float> ours = gaussians.applied_to(cells, device());
        const Grid<float> theirs = gaussians.applied_to(cells, {});
        ASSERT_TRUE(std::ranges::equal(ours.view().cells(), theirs.view().cells(), is_same))
            << trial;
    }
}

TEST_P(Convolve, HasTheBitsOfTheCpu) {
    if (!device().gpu) GTEST_SKIP() << "This is the CPU.";
    Dice dice(8);
    for (int trial = 0; trial < 100; ++trial) {
        const Grid<float> cells = noise(dice);
        const Convolution convolution = drawn(dice);
        const Grid<float> ours = run(convolution, cells);
        const Grid<float> theirs = run(convolution, cells, Device{});
        ASSERT_TRUE(std::ranges::equal(ours.view().cells(), theirs.view().cells(), is_same))
            << trial;
    }
}

}  // namespace
}  // namespace terracast::test
