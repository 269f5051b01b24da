// Runs a formula on every cell of a grid, on either back end.
//
// A Task is a plain struct of settings and of grids on the device. Its formula is the lane function
// evaluate(task, strip). Each kernel family instantiates fill_on_cpu and fill_on_cuda for its
// tasks.
#pragma once

#include <cstdint>

#include "kernels/core/device.hpp"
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

/// Runs the task on this thread's current GPU, and blocks until it has finished.
template <class Task>
void fill_on_cuda(const Task& task, const Fill& fill, Progress& progress);

#ifdef TERRACAST_WITHOUT_CUDA
template <class Task>
void fill_on_cuda(const Task& /*task*/, const Fill& /*fill*/, Progress& /*progress*/) {
    throw NoGpu("this build of Terracast was made without CUDA");
}
#endif

template <class Task>
void fill_on(Device device, const Task& task, const Fill& fill, Progress& progress) {
    (device.gpu ? fill_on_cuda<Task> : fill_on_cpu<Task>)(task, fill, progress);
}

}  // namespace terracast::kernels
