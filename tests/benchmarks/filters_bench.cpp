// Times the filters for run.py, checks blocks of cells, and prints JSON.
//
//   filters_bench kernel DEM SIDE DEVICE sobel|gaussian PASSES
//   filters_bench focal RASTER mean|median circle|square RADIUS DEVICE
//   filters_bench check INPUT RESULT
//
// DEM is mirrored outward to SIDE cells square. RESULT must be Sobel's x gradient of INPUT.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "kernels/core/cutting.hpp"
#include "kernels/core/stopwatch.hpp"
#include "kernels/filters/convolve.hpp"
#include "kernels/focal/focal.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/reference/convolution.hpp"
#include "tests/reference/focal.hpp"
#include "tests/support/real_dem.hpp"

namespace terracast::test {
namespace {

using kernels::Convolution;
using reference::Heights;

const Heights sobel_x{3, 3, {-1, 0, 1, -2, 0, 2, -1, 0, 1}};
const Heights sobel_y{3, 3, {1, 2, 1, 0, 0, 0, -1, -2, -1}};

/// Repeated Sobel overflows floats. With a quarter of the weights, a pass does the same arithmetic
/// and 100 passes stay in range.
constexpr float sobel_scale = 0.25;

constexpr int sigma = 5;
constexpr int gaussian_radius = 4 * sigma;

double gaussian_weight(int index) {
    return std::exp(-0.5 * std::pow(static_cast<double>(index - gaussian_radius) / sigma, 2));
}

Convolution sobel() {
    Convolution convolution{{}, 3, Convolution::Form::gradient};
    for (const double weight : sobel_x.values) {
        convolution.weights.push_back(sobel_scale * static_cast<float>(weight));
    }
    return convolution;
}

Convolution gaussian() {
    Convolution convolution{{}, 2 * gaussian_radius + 1, Convolution::Form::separable};
    for (int index = 0; index < convolution.cols; ++index) {
        convolution.weights.push_back(static_cast<float>(gaussian_weight(index)));
    }
    return convolution;
}

Heights reference_pass(const Heights& cells, const Heights& matrix) {
    return reference::convolved(cells, matrix, "shrink", "ignore", true);
}

Heights expected_gradient_x(const Heights& cells) { return reference_pass(cells, sobel_x); }

Heights expected_sobel(const Heights& cells) {
    Heights lengths = reference_pass(cells, sobel_x);
    std::ranges::transform(lengths.values, reference_pass(cells, sobel_y).values,
                           lengths.values.begin(),
                           [](double x, double y) { return sobel_scale * std::hypot(x, y); });
    return lengths;
}

Heights expected_gaussian(const Heights& cells) {
    Heights matrix{2 * gaussian_radius + 1, 2 * gaussian_radius + 1, {}};
    for (int row = 0; row < matrix.rows; ++row) {
        for (int col = 0; col < matrix.cols; ++col) {
            matrix.values.push_back(gaussian_weight(col) * gaussian_weight(row));
        }
    }
    return reference_pass(cells, matrix);
}

/// Compares `result` with one pass of the reference over `input`, in two corners and the middle.
/// The error is relative to the greatest value of a block.
std::string checked(const Grid<float>& input, const Grid<float>& result,
                    Heights (*expected_of)(const Heights&)) {
    const Window whole = input.view().window();
    double worst = 0;
    for (const Cell centre : {Cell{}, middle_of(whole), Cell{whole.cols - 1, whole.rows - 1}}) {
        const Window block = overlap(Window::of(centre).grown(32), whole);
        const Window read = overlap(block.grown(gaussian_radius), whole);
        Heights cells{read.cols, read.rows, {}};
        for (int row = read.row; row < read.end_row(); ++row) {
            const float* const first = input.view().row(row) + read.col;
            cells.values.insert(cells.values.end(), first, first + read.cols);
        }
        const Heights expected = expected_of(cells);
        double greatest = 0;
        double error = 0;
        for (int row = block.row; row < block.end_row(); ++row) {
            for (int col = block.col; col < block.end_col(); ++col) {
                const double value = expected.at(col - read.col, row - read.row);
                const float found = result[{col, row}];
                if (std::isnan(value) && std::isnan(found)) continue;
                greatest = std::max(greatest, std::abs(value));
                error = std::max(error, std::fmin(std::abs(found - value), infinity));
            }
        }
        if (!std::isnormal(greatest) || error > 1e-5 * greatest) {
            throw std::runtime_error(
                fmt::format("The result is off by {}, in values up to {}.", error, greatest));
        }
        worst = std::max(worst, error / greatest);
    }
    return worst > 0 ? fmt::format("{:.0e} from the reference", worst) : "as the reference";
}

void time_kernel(const Words& words) {
    const int side = std::stoi(words.at(1));
    const Grid<float> heights = mirrored_outward(read_dem(words.at(0)).heights, side);
    const Device device = device_named(words.at(2));
    const bool is_sobel = words.at(3) == "sobel";
    const int passes = std::stoi(words.at(4));

    Convolution convolution = is_sobel ? sobel() : gaussian();
    const auto seconds_of = [&](int count, Grid<float>& into) {
        convolution.passes = count;
        Progress unwatched;
        const Stopwatch stopwatch;
        kernels::convolve(convolution, heights.view(), {.values = into.view()}, device, unwatched);
        return stopwatch.seconds();
    };
    Grid<float> result(side, side);
    const Measured measured = measure(device, [&] {
        if (!device.gpu) return seconds_of(passes, result);
        // convolve() copies to the GPU and back. The difference of two runs leaves that out.
        const double of_one = seconds_of(1, result);
        return (seconds_of(101, result) - of_one) * passes / 100;
    });

    // Only the last of many passes is compared, since rounding errors grow from pass to pass.
    Grid<float> before_last;
    if (passes > 1) {
        before_last = Grid<float>(side, side);
        seconds_of(passes - 1, before_last);
    }
    if (device.gpu) seconds_of(passes, result);
    const std::string check = checked(passes > 1 ? before_last : heights, result,
                                      is_sobel ? expected_sobel : expected_gaussian);
    measured.print(passes > 1 ? "the last pass " + check : check);
}

void time_focal(const Words& words) {
    const Grid<float> heights = read_values(words.at(0));
    const Statistic statistic = words.at(1) == "mean" ? Statistic::mean : Statistic::median;
    const Device device = device_named(words.at(4));
    const int radius = std::stoi(words.at(3));
    const auto window = std::make_shared<kernels::FocalWindow>();
    for (int row = -radius; row <= radius; ++row) {
        const int half = words.at(2) == "square"
                             ? radius
                             : static_cast<int>(std::sqrt(radius * radius - row * row));
        window->runs.push_back({-half, row, 2 * half + 1, 1});
    }
    const Window whole = heights.view().window();
    const Window held = whole.grown(radius);
    Grid<double> cells(held.cols, held.rows, nodata);
    paste(heights.view(), whole, cells.view(), held);
    Grid<double> result(whole.cols, whole.rows);
    const std::array regions{kernels::FocalRegion{whole, window}};
    const Measured measured = measure(device, [&] {
        Progress unwatched;
        const Stopwatch stopwatch;
        kernels::focal_statistics({{statistic}}, {cells.view(), held, whole, whole, regions},
                                  std::array{result.view()}, device, unwatched);
        return stopwatch.seconds();
    });

    for (int step = 0; step < whole.rows; ++step) {
        std::vector<double> values;
        for (const Window run : window->runs) {
            std::copy_n(&cells[held.local(Cell{step + run.col, step + run.row})], run.cols,
                        std::back_inserter(values));
        }
        std::erase_if(values, [](double value) { return std::isnan(value); });
        const double expected =
            reference::statistics_of(values, 50).at(static_cast<int>(statistic));
        if (!(std::abs(result[{step, step}] - expected) < 1e-9)) {
            throw std::runtime_error(fmt::format("Row {} is not as the reference.", step));
        }
    }
    measured.print("the diagonal as the reference");
}

void check_file(const Words& words) {
    fmt::println(R"({{"check": "{}"}})",
                 checked(read_values(words.at(0)), read_values(words.at(1)), expected_gradient_x));
}

void run_command(const Words& words) {
    const Words rest(words.begin() + 1, words.end());
    if (words.at(0) == "focal") return time_focal(rest);
    (words.at(0) == "kernel" ? time_kernel : check_file)(rest);
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::run_command);
}
