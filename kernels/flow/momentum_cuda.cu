#include "kernels/flow/momentum-inl.hpp"
#include "kernels/stencil/step_cuda.cuh"

namespace terracast::kernels {

TERRACAST_STENCIL_KERNEL(momentum_steps, Momentum)

}  // namespace terracast::kernels
