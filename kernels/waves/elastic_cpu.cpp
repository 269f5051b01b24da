#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/waves/elastic_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/stencil/leapfrog/leap_cpu-inl.hpp"
#include "kernels/waves/elastic-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels::leapfrog {

template void leap_on_cpu<Elastic>(const Pool&, const Elastic&, Progress&);

}  // namespace terracast::kernels::leapfrog
#endif
