#include "kernels/core/fill_cuda.cuh"
#include "kernels/solar/reflection-inl.hpp"

namespace terracast::kernels {

TERRACAST_FILL_KERNEL(reflection_task, ReflectionTask)
TERRACAST_FILL_KERNEL(far_reflection_task, FarReflectionTask)

}  // namespace terracast::kernels
