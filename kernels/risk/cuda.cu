#include "kernels/core/fill_cuda.cuh"
#include "kernels/risk/tasks-inl.hpp"

namespace terracast::kernels {

template void fill_on_cuda(const SpreadTask&, const Fill&, Progress&);
template void fill_on_cuda(const RingSumTask&, const Fill&, Progress&);
template void fill_on_cuda(const FatalityTask&, const Fill&, Progress&);
template void fill_on_cuda(const ColumnSumTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
