#include "kernels/core/fill_cuda.cuh"
#include "kernels/filters/tasks-inl.hpp"

namespace terracast::kernels {

template void fill_on_cuda(const SmoothTask&, const Fill&, Progress&);
template void fill_on_cuda(const DifferenceTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
