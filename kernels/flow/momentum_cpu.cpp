#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/flow/momentum_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/flow/momentum-inl.hpp"
#include "kernels/stencil/step_cpu-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels::stencil {

template void step_on_cpu<Momentum>(const Pool<float>&, const void*, const Leg&, Progress&);

}  // namespace terracast::kernels::stencil
#endif
