// Lanes in double precision: Double, DoubleMask and Index. See lanes-inl.hpp. A CPU has half as
// many of them. exp, log and atan2 are each back end's own, and may differ in their last bits.
#if defined(TERRACAST_DOUBLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_DOUBLES_INL
#undef TERRACAST_DOUBLES_INL
#else
#define TERRACAST_DOUBLES_INL
#endif

#include "kernels/core/lanes-inl.hpp"

#ifdef __CUDACC__
#include "kernels/core/doubles_cuda.cuh"
#else
#include "kernels/core/doubles_cpu-inl.hpp"
#endif

#endif
