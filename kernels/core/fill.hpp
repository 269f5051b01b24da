// Runs a formula on every cell of a grid, on either back end.
//
// A Task is a plain struct of settings and of grids on the device. Its formula is the lane function
// evaluate(task, strip). Each kernel family instantiates fill_on_cpu for its tasks, and defines
// with TERRACAST_FILL_KERNEL the CUDA kernel that each names as its `kernel`.
#pragma once

#include <cstdint>

#include "kernels/core/device.hpp"
#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::kernels {

struct Fill {
    Window cells;                     ///< The cells to compute.
    std::int64_t steps_per_cell = 1;  ///< Ray steps per cell, if none can be skipped.
    std::int64_t units_per_cell = 1;  ///< Progress units per cell.
};

/// A task that derives from this gets strips of as many cells as there are lanes of doubles.
struct InDoubles {};

template <class Task>
void fill_on_cpu(const Task& task, const Fill& fill, Progress& progress);

/// The cells that one thread block computes. Each warp takes 8 x 4 cells, whose rays stay close
/// together and so skip the same terrain.
struct FillPatch {
    static constexpr int warp_cols = 8;
    static constexpr int warp_rows = 4;
    static constexpr int warps = 4;
    static constexpr int cols = warps * warp_cols;
    static constexpr int rows = warp_rows;
    static constexpr int cells = cols * rows;

    /// Cuts a window into patches. A list, which is a single row, has patches of one row.
    static constexpr Tiling over(Window window) {
        return window.rows == 1 ? Tiling{window, cells, 1} : Tiling{window, cols, rows};
    }
};

/// Runs a task on this thread's current GPU, and blocks until it has finished.
void fill_on_cuda(cuda::Symbol symbol, void* task, Fill fill, Progress& progress);

template <class Task>
void fill_on(Device device, Task task, const Fill& fill, Progress& progress) {
    if (device.gpu) return fill_on_cuda(Task::kernel, &task, fill, progress);
    fill_on_cpu(task, fill, progress);
}

}  // namespace terracast::kernels
