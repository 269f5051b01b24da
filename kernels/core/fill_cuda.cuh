// The CUDA kernel of fill_on(). A thread block takes a patch of cells.
#pragma once

#include "kernels/core/fill.hpp"
#include "kernels/core/lanes-inl.hpp"

namespace terracast::kernels {

template <class Task>
__device__ __forceinline__ void fill_patch(const Task& task, Window cells, int first_patch) {
    // Rays along the grid's edge are the slowest, so the last row goes first, and holds up nothing.
    const Tiling patches = FillPatch::over(cells);
    const int index = first_patch + static_cast<int>(blockIdx.x) - patches.per_row();
    const Window patch = patches[index < 0 ? index + patches.size() : index];
    const int warp = static_cast<int>(threadIdx.z);
    const Cell lane{static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y)};
    const Cell cell =
        cells.rows == 1
            ? Cell{patch.col + (warp * FillPatch::warp_rows + lane.row) * FillPatch::warp_cols +
                       lane.col,
                   patch.row}
            : Cell{patch.col + warp * FillPatch::warp_cols + lane.col, patch.row + lane.row};
    if (patch.contains(cell)) evaluate(task, on_cuda::Strip{cell});
}

/// Defines the kernel that a task names.
#define TERRACAST_FILL_KERNEL(function, Task)                         \
    static_assert(Task::kernel.name == #function);                    \
    extern "C" __global__ void __launch_bounds__(FillPatch::cells, 8) \
        function(const Task task, Window cells, int first_patch) {    \
        fill_patch(task, cells, first_patch);                         \
    }

}  // namespace terracast::kernels
