#include "kernels/core/fill_cuda.cuh"
#include "kernels/visibility/clearance-inl.hpp"
#include "kernels/visibility/total-inl.hpp"

namespace terracast::kernels {

TERRACAST_FILL_KERNEL(clearance_task, ClearanceTask)
TERRACAST_FILL_KERNEL(total_viewshed_task, TotalViewshedTask)

}  // namespace terracast::kernels
