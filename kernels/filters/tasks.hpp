// The tasks that convolve.cpp passes to fill_on(). Their kernels are in tasks-inl.hpp.
#pragma once

#include <array>

#include "kernels/core/edges.hpp"
#include "kernels/core/fill.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin filters_fatbin;

/// Tables of the column and the row that stand in for each one beyond the edge, or -1 for none.
/// They begin before index 0, and hold floats so that lanes can gather them.
struct EdgeTables {
    const float* cols = nullptr;
    const float* rows = nullptr;
    int margin = 0;  ///< The entries of `cols` before index 0.
};

/// Applies weights of which none is negative. A separable matrix takes two such tasks, the first of
/// which passes on its sums and their weights.
struct SmoothTask {
    static constexpr cuda::Symbol kernel{&filters_fatbin, "smooth_task"};

    GridView<const float> cells;
    GridView<const float> weights_of_cells;  ///< Set in the second task, whose `cells` are sums.
    GridView<const float> originals;  ///< The cells before the pass, whose holes may be kept.
    GridView<const float> matrix;
    EdgeTables edges;
    Holes holes = Holes::ignore;
    bool normalise = true;
    GridView<float> values;
    GridView<float> weights_of_values;  ///< Set in the first of two tasks.
};

template <>
void fill_on_cpu(const SmoothTask& task, const Fill& fill, Progress& progress);

/// One of the two passes of a Gaussian that has its own shape in each cell.
struct GaussianTask {
    static constexpr cuda::Symbol kernel{&filters_fatbin, "gaussian_task"};

    SmoothTask pass;  ///< It has no matrix.
    GridView<const float> sigmas;
    GridView<const float> shears;  ///< Set in the second pass, which goes from row to row.
    int most_steps = 0;
    int most_shift = 0;  ///< In columns
};

/// Applies weights of which some are negative.
struct DifferenceTask {
    static constexpr cuda::Symbol kernel{&filters_fatbin, "difference_task"};

    GridView<const float> cells;
    GridView<const float> matrix;
    EdgeTables edges;
    float total = 0;  ///< The sum of the weights.
    float divisor = 1;
    bool is_gradient = false;
    GridView<float> values;
    GridView<float> gradient_x;
    GridView<float> gradient_y;
    /// True for a 3 x 3 gradient that uses all eight neighbours, as Sobel's does. It has loops of
    /// its own, which take the matrix from `dense_weights`.
    bool is_dense = false;
    std::array<float, 9> dense_weights{};
};

template <>
void fill_on_cpu(const DifferenceTask& task, const Fill& fill, Progress& progress);

}  // namespace terracast::kernels
