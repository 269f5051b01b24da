#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/solar/cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/core/fill_cpu-inl.hpp"
#include "kernels/solar/tasks-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels {

template void fill_on_cpu(const ShadowTask&, const Fill&, Progress&);
template void fill_on_cpu(const StepsTask&, const Fill&, Progress&);
template void fill_on_cpu(const BinsTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
#endif
