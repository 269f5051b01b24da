#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/visibility/tasks_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/core/fill_cpu-inl.hpp"
#include "kernels/visibility/clearance-inl.hpp"
#include "kernels/visibility/total-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels {

template void fill_on_cpu(const ClearanceTask&, const Fill&, Progress&);
template void fill_on_cpu(const TotalViewshedTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
#endif
