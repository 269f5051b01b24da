#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filters/cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/core/fill_cpu-inl.hpp"
#include "kernels/filters/tasks-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels {

template void fill_on_cpu(const SmoothTask&, const Fill&, Progress&);
template void fill_on_cpu(const DifferenceTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
#endif
