#include "kernels/core/fill_cuda.cuh"
#include "kernels/filters/cuda.hpp"
#include "kernels/filters/tasks-inl.hpp"

namespace terracast::kernels {

TERRACAST_FILL_KERNEL(smooth_task, SmoothTask)
TERRACAST_FILL_KERNEL(difference_task, DifferenceTask)

extern "C" __global__ void __launch_bounds__(SmallDifferenceTask::cols)
    small_difference(const SmallDifferenceTask small) {
    const DifferenceTask& task = small.task;
    const Window patch =
        Tiling{task.cells.window(), small.cols, small.rows}[static_cast<int>(blockIdx.x)];
    const int col = patch.col + static_cast<int>(threadIdx.x);
    if (col >= patch.end_col()) return;

    // All loads are issued before any is needed.
    const int left = static_cast<int>(task.edges.cols[col - 1]);
    const int right = static_cast<int>(task.edges.cols[col + 1]);
    std::array<std::array<float, 3>, SmallDifferenceTask::rows + 2> values;
#pragma unroll
    for (int index = 0; index < small.rows + 2; ++index) {
        const int row = min(patch.row + index - 1, task.cells.rows);
        const float* const cells = task.cells.row(static_cast<int>(task.edges.rows[row]));
        values[index] = {cells[left], cells[col], cells[right]};
    }
#pragma unroll
    for (int row = 0; row < small.rows; ++row) {
        if (row >= patch.rows) return;
        on_cuda::differentiate(
            task, {small.weights.data(), 3, 3}, on_cuda::Strip{{col, patch.row + row}},
            [&](Cell offset) { return values[row + 1 + offset.row][1 + offset.col]; });
    }
}
static_assert(SmallDifferenceKernel::is_type_of<small_difference>);

}  // namespace terracast::kernels
