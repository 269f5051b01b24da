#include "kernels/core/fill_cuda.cuh"
#include "kernels/filters/tasks-inl.hpp"

namespace terracast::kernels {

TERRACAST_FILL_KERNEL(smooth_task, SmoothTask)
TERRACAST_FILL_KERNEL(difference_task, DifferenceTask)

}  // namespace terracast::kernels
