#include "kernels/core/fill_cuda.cuh"
#include "kernels/solar/tasks-inl.hpp"

namespace terracast::kernels {

TERRACAST_FILL_KERNEL(shadow_task, ShadowTask)
TERRACAST_FILL_KERNEL(steps_task, StepsTask)
TERRACAST_FILL_KERNEL(bins_task, BinsTask)

}  // namespace terracast::kernels
