#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/flow/cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/automaton/step_cpu-inl.hpp"
#include "kernels/flow/sciddica-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels {

template void step_on_cpu(const Lattice&, std::span<const Sciddica>, Steps, Progress&);

}  // namespace terracast::kernels
#endif
