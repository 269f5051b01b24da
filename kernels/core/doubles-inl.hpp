// Double-precision lane types: Double, DoubleMask and Index. See lanes-inl.hpp. A CPU vector
// holds half as many doubles as floats. exp, log and atan2 may differ in their last bits
// between back ends.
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
