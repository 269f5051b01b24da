#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/viewshed/tasks_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/common/fill_cpu-inl.hpp"
#include "kernels/viewshed/clearance-inl.hpp"
#include "kernels/viewshed/total-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels {

template void fill_on_cpu(const ClearanceTask&, const Fill&, Progress&);
template void fill_on_cpu(const TotalViewshedTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
#endif
