#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/risk/cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/core/fill_cpu-inl.hpp"
#include "kernels/risk/tasks-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels {

template void fill_on_cpu(const SpreadTask&, const Fill&, Progress&);
template void fill_on_cpu(const RingSumTask&, const Fill&, Progress&);
template void fill_on_cpu(const FatalityTask&, const Fill&, Progress&);
template void fill_on_cpu(const ColumnSumTask&, const Fill&, Progress&);

}  // namespace terracast::kernels
#endif
