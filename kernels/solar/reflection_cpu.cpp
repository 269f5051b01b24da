#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/solar/reflection_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/core/fill_cpu-inl.hpp"
#include "kernels/solar/reflection-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels {

template void fill_on_cpu(const ReflectionTask&, const Fill&, Progress&);
template void fill_on_cpu(const FarReflectionTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
#endif
