#include "kernels/core/fill_cuda.cuh"
#include "kernels/visibility/clearance-inl.hpp"
#include "kernels/visibility/total-inl.hpp"

namespace terracast::kernels {

template void fill_on_cuda(const ClearanceTask&, const Fill&, Progress&);
template void fill_on_cuda(const TotalViewshedTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
