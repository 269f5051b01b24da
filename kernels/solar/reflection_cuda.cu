#include "kernels/core/fill_cuda.cuh"
#include "kernels/solar/reflection-inl.hpp"

namespace terracast::kernels {

template void fill_on_cuda(const ReflectionTask&, const Fill&, Progress&);
template void fill_on_cuda(const FarReflectionTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
