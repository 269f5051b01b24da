#include "kernels/filters/convolve.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/mirror.hpp"
#include "kernels/filters/cuda.hpp"

namespace terracast::kernels {

namespace {

/// One axis of EdgeTables, on a device.
class EdgeTable {
public:
    EdgeTable(int count, int radius, Edge edge, Device device)
        : radius_(radius),
          on_host_(entries(count, radius, edge)),
          on_device_(device, std::span<const float>(on_host_)) {}

    const float* at_0() const { return on_device_.view().data + radius_; }

private:
    static std::vector<float> entries(int count, int radius, Edge edge) {
        std::vector<float> table(count + 2 * radius);
        for (int index = -radius; float& entry : table) {
            entry = static_cast<float>(stand_in(index++, count, edge));
        }
        return table;
    }

    int radius_;
    std::vector<float> on_host_;
    Mirror<const float> on_device_;
};

/// Returns the sum of the weights. One that is only their rounding, as of 0.1, 0.2 and -0.3, is 0.
float total_of(std::span<const float> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const double size = std::transform_reduce(weights.begin(), weights.end(), 0.0, std::plus(),
                                              [](double weight) { return std::abs(weight); });
    return std::abs(total) > 0x1p-23 * size ? static_cast<float>(total) : 0;
}

bool is_dense_gradient(const Convolution& convolution) {
    if (convolution.form != Convolution::Form::gradient || convolution.cols != 3) return false;
    const GridView matrix{convolution.weights.data(), 3, 3};
    const auto is_unused = [&](Cell cell) {
        return matrix[cell] == 0 && matrix[{2 - cell.row, cell.col}] == 0;
    };
    return std::ranges::none_of(
        std::array<Cell, 8>{{{0, 0}, {1, 0}, {2, 0}, {0, 1}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}},
        is_unused);
}

/// One launch will do, since the largest grid takes under a second on any GPU that holds it.
void dense_gradient_on_cuda(const DifferenceTask& task, Progress& progress) {
    const Tiling patches{task.cells.window(), gradient_cols, gradient_rows};
    const cuda::Stream stream = cuda::Stream::of_this_thread();
    GradientKernel(gradient_symbol).launch(patches.size(), {gradient_cols}, stream, task);
    stream.wait();
    progress.advance(patches.whole.size());
}

}  // namespace

Cell Convolution::radius() const {
    if (form == Form::gaussian) return {reach.steps.col + reach.shift + 1, reach.steps.row};
    return {cols / 2, (form == Form::separable ? cols : rows()) / 2};
}

std::int64_t Convolution::taps() const {
    if (form == Form::gaussian) return 2 * reach.steps.col + 4 * reach.steps.row + 3;
    return std::ssize(weights) * (form == Form::separable ? 2 : 1);
}

bool Convolution::has_negative_weight() const {
    return std::ranges::any_of(weights, [](float weight) { return weight < 0; });
}

void convolve(const Convolution& convolution, GridView<const float> cells, const Convolved& results,
              Device device, Progress& progress, const GaussianShapes& shapes) {
    const bool differences = convolution.has_negative_weight();
    const Edge edge =
        differences && convolution.edge == Edge::shrink ? Edge::nearest : convolution.edge;
    const EdgeTable cols(cells.cols, convolution.radius().col,
                         convolution.joins_sides ? Edge::wrap : edge, device);
    const EdgeTable rows(cells.rows, convolution.radius().row, edge, device);
    const EdgeTables edges{cols.at_0(), rows.at_0(), convolution.radius().col};
    const Mirror<const float> matrix(
        device, GridView{convolution.weights.data(), convolution.cols, convolution.rows()});
    const auto on_device =
        mirrors_of<const float>(device, shapes.sigma_cols, shapes.sigma_rows, shapes.shear);
    const Mirror<const float> input(device, cells);
    const Mirror<float> values(device, results.values);
    const Mirror<float> gradient_x(device, results.gradient_x);
    const Mirror<float> gradient_y(device, results.gradient_y);
    const std::shared_ptr<void> storage = allocate_on(
        device,
        sizeof(float) * std::max<std::size_t>(1, cells.size() * convolution.working_grids()));
    const auto working_grid = [&](int index) {
        return GridView{static_cast<float*>(storage.get()) + index * cells.size(), cells.cols,
                        cells.rows};
    };

    // A tap is cheaper than a ray's step, so a launch stays within its time.
    const Fill fill{cells.window(), convolution.taps()};
    const float total = total_of(convolution.weights);
    const auto run_pass = [&](GridView<const float> from, GridView<float> to) {
        if (differences) {
            DifferenceTask task{from,
                                matrix.view(),
                                edges,
                                total,
                                convolution.normalise && total != 0 ? total : 1,
                                convolution.form == Convolution::Form::gradient,
                                to,
                                gradient_x.view(),
                                gradient_y.view(),
                                is_dense_gradient(convolution)};
            if (task.is_dense) std::ranges::copy(convolution.weights, task.dense_weights.begin());
            if (task.is_dense && device.gpu) return dense_gradient_on_cuda(task, progress);
            return fill_on(device, task, fill, progress);
        }
        SmoothTask task{
            from, {}, from, matrix.view(), edges, convolution.holes, convolution.normalise, to, {}};
        if (!convolution.is_separable()) return fill_on(device, task, fill, progress);
        SmoothTask along_rows = task;
        task.cells = along_rows.values = working_grid(0);
        task.weights_of_cells = along_rows.weights_of_values = working_grid(1);
        const auto run_both = [&](const auto& first, const auto& second) {
            fill_on(device, first, {fill.cells, fill.steps_per_cell, 0}, progress);
            fill_on(device, second, fill, progress);
        };
        task.matrix = {matrix.view().data, 1, convolution.cols};
        if (convolution.form == Convolution::Form::separable) return run_both(along_rows, task);
        const GaussianReach reach = convolution.reach;
        run_both(GaussianTask{along_rows, on_device[0].view(), {}, reach.steps.col},
                 GaussianTask{task, on_device[1].view(), on_device[2].view(), reach.steps.row,
                              reach.shift});
    };

    // The passes alternate between two grids, so that the last one ends in the result.
    GridView<const float> from = input.view();
    for (int left = convolution.passes; left > 0; --left) {
        const GridView<float> to =
            left % 2 == 1 ? values.view() : working_grid(convolution.working_grids() - 1);
        run_pass(from, to);
        from = to;
    }
    for (const Mirror<float>* const result : {&values, &gradient_x, &gradient_y}) result->fetch();
}

}  // namespace terracast::kernels
