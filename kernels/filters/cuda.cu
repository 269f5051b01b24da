#include "kernels/core/fill_cuda.cuh"
#include "kernels/filters/cuda.hpp"
#include "kernels/filters/gaussian-inl.hpp"

namespace terracast::kernels {

TERRACAST_FILL_KERNEL(smooth_task, SmoothTask)
TERRACAST_FILL_KERNEL(gaussian_task, GaussianTask)
TERRACAST_FILL_KERNEL(difference_task, DifferenceTask)

extern "C" __global__ void __launch_bounds__(gradient_cols, 8) dense_gradient(DifferenceTask task) {
    const GridView<const float> cells = task.cells;
    const Window patch =
        Tiling{cells.window(), gradient_cols, gradient_rows}[static_cast<int>(blockIdx.x)];
    const int col = patch.col + static_cast<int>(threadIdx.x);
    if (col >= patch.end_col()) return;

    // All loads are issued before any is needed. The tables are read only at the edges.
    const auto stand_in_for = [](int index, int count, const float* table) {
        return index >= 0 && index < count ? index : static_cast<int>(table[index]);
    };
    const float* const left = cells.data + stand_in_for(col - 1, cells.cols, task.edges.cols);
    const float* const right = cells.data + stand_in_for(col + 1, cells.cols, task.edges.cols);
    const int above = stand_in_for(patch.row - 1, cells.rows, task.edges.rows);
    const int below = stand_in_for(patch.end_row(), cells.rows, task.edges.rows);
    std::array<std::array<float, 3>, gradient_rows + 2> values;
#pragma unroll
    for (int index = 0; index < gradient_rows + 2; ++index) {
        int row = index > patch.rows ? below : patch.row + index - 1;
        if (index == 0) row = above;
        const int first = row * cells.cols;
        values[index] = {left[first], cells.data[first + col], right[first]};
    }
    const auto finish = [&](const DifferenceTask& wanted) {
#pragma unroll
        for (int row = 0; row < gradient_rows; ++row) {
            if (row >= patch.rows) return;
            on_cuda::differentiate<true>(
                wanted, on_cuda::Strip{{col, patch.row + row}},
                [&](Cell offset) { return values[row + 1 + offset.row][1 + offset.col]; });
        }
    };
    if (task.gradient_x || task.gradient_y) return finish(task);
    task.gradient_x = task.gradient_y = {};  // The compiler now drops their tests.
    finish(task);
}
static_assert(GradientKernel::is_type_of<dense_gradient>);

}  // namespace terracast::kernels
