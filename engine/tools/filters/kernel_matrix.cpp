#include "engine/tools/filters/kernel_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/text.hpp"

namespace terracast::filters {

namespace {

using kernels::Convolution;

constexpr int longest_side = 201;

/// A Gaussian ends at 4 sigma, as in SciPy. Its weights add up to 1.
Convolution gaussian(double sigma) {
    const auto radius = static_cast<int>(std::lround(4 * sigma));
    std::vector<double> weights(2 * radius + 1);
    for (int offset = -radius; double& weight : weights) {
        weight = std::exp(-0.5 * std::pow(offset++ / sigma, 2));
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    return {values_of(weights, [&](double weight) { return static_cast<float>(weight / total); }),
            2 * radius + 1, Convolution::Form::separable};
}

Convolution typed_matrix(const std::string& text) {
    Convolution matrix;
    std::vector<std::string_view> rows = split_list(text, ';');
    if (rows.size() > 1 && rows.back().empty()) rows.pop_back();
    for (const std::string_view row : rows) {
        // A row with spaces between its numbers has no commas, or else 0,5 could be a half.
        const bool by_commas = row.find(',') != std::string_view::npos;
        std::vector<std::string_view> items = split_list(row, by_commas ? ',' : ' ');
        if (!by_commas) std::erase(items, "");
        for (const std::string_view item : items) {
            const double weight = to_number(item).value_or(std::nan(""));
            if (!(std::abs(weight) <= 1e15)) {
                throw InputError(
                    "`kernel` must be gaussian, sobel, laplacian, sharpen or a matrix such as "
                    "1,2,1;2,4,2;1,2,1 with weights up to 1e15, not '{:.40}'.",
                    item);
            }
            matrix.weights.push_back(static_cast<float>(weight));
        }
        if (row.data() == rows.front().data()) matrix.cols = static_cast<int>(items.size());
        if (std::ssize(items) != matrix.cols) {
            throw InputError("`kernel` has rows of {} and of {} weights. All must be equally long.",
                             matrix.cols, items.size());
        }
    }
    if (matrix.cols % 2 == 0 || rows.size() % 2 == 0 || matrix.cols > longest_side ||
        rows.size() > longest_side) {
        throw InputError(
            "`kernel` has {} rows of {} weights. Both must be odd, so that it has a middle, and at "
            "most {}. Separate rows by semicolons.",
            rows.size(), matrix.cols, longest_side);
    }
    if (std::ranges::count(matrix.weights, 0.0F) == std::ssize(matrix.weights)) {
        throw InputError("`kernel` has only zeros.");
    }
    return matrix;
}

Convolution weights_for(const std::string& name, const ConvolveOptions& options) {
    if (name == "gaussian" && options.sigma_metres) return {.form = Convolution::Form::gaussian};
    if (name == "gaussian") return gaussian(options.sigma);
    if (name == "sobel") return {{-1, 0, 1, -2, 0, 2, -1, 0, 1}, 3, Convolution::Form::gradient};
    if (name == "laplacian") return {{0, 1, 0, 1, -4, 1, 0, 1, 0}, 3};
    if (name == "sharpen") return {{0, -1, 0, -1, 5, -1, 0, -1, 0}, 3};
    return typed_matrix(options.kernel);
}

}  // namespace

Convolution convolution_for(const ConvolveOptions& options, const Warn& warn) {
    const std::string name = lower_case(options.kernel);
    Convolution convolution = weights_for(name, options);
    convolution.normalise = options.normalise;
    convolution.edge = options.edge;
    convolution.holes = options.holes;
    convolution.passes = options.passes;
    if (name != "sobel" && (options.gradient_x || options.gradient_y)) {
        throw InputError("`gradient_x` and `gradient_y` need the `kernel` sobel.");
    }
    const bool has_sigma = options.sigma != ConvolveOptions().sigma;
    if (has_sigma && options.sigma_metres) {
        throw InputError("Give `sigma` in cells or `sigma_metres`, but not both.");
    }
    if (name != "gaussian" && (has_sigma || options.sigma_metres)) {
        warn(fmt::format("`{}` has no effect unless `kernel` is gaussian.",
                         has_sigma ? "sigma" : "sigma_metres"));
    }
    if (options.holes == Holes::fill && convolution.has_negative_weight()) {
        throw InputError(
            "`holes` can be fill only if `kernel` has no negative weight. Fill them with gaussian "
            "first.");
    }
    return convolution;
}

}  // namespace terracast::filters
