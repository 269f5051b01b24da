#include "kernels/core/fill_cuda.cuh"
#include "kernels/terrain/tasks-inl.hpp"

namespace terracast::kernels {

template void fill_on_cuda(const SlopeTask&, const Fill&, Progress&);
template void fill_on_cuda(const HorizonTask<false>&, const Fill&, Progress&);
template void fill_on_cuda(const HorizonTask<true>&, const Fill&, Progress&);
template void fill_on_cuda(const SkyViewTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
