#include "kernels/core/fill_cuda.cuh"
#include "kernels/solar/tasks-inl.hpp"

namespace terracast::kernels {

template void fill_on_cuda(const ShadowTask&, const Fill&, Progress&);
template void fill_on_cuda(const StepsTask&, const Fill&, Progress&);
template void fill_on_cuda(const BinsTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
