#include "kernels/core/fill_cuda.cuh"
#include "kernels/risk/tasks-inl.hpp"

namespace terracast::kernels {

TERRACAST_FILL_KERNEL(spread_task, SpreadTask)
TERRACAST_FILL_KERNEL(ring_sum_task, RingSumTask)
TERRACAST_FILL_KERNEL(fatality_task, FatalityTask)
TERRACAST_FILL_KERNEL(column_sum_task, ColumnSumTask)

}  // namespace terracast::kernels
