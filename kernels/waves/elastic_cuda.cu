#include "kernels/stencil/leapfrog/leap_cuda.cuh"
#include "kernels/waves/elastic-inl.hpp"

namespace terracast::kernels {

TERRACAST_LEAPFROG_KERNEL(elastic_steps, Elastic)

}  // namespace terracast::kernels
