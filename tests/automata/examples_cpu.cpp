#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/automata/examples_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/automaton/step_cpu-inl.hpp"
#include "kernels/stencil/step_cpu-inl.hpp"
#include "tests/automata/examples-inl.hpp"
#include "tests/automata/ripple-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels {

template void step_on_cpu(const Lattice&, std::span<const Life>, Steps, Progress&);
template void step_on_cpu(const Lattice&, std::span<const Heat<1>>, Steps, Progress&);
template void step_on_cpu(const Lattice&, std::span<const Heat<9>>, Steps, Progress&);
template void stencil::step_on_cpu<Ripple>(const stencil::Pool<double>&, const void*,
                                           const stencil::Leg&, Progress&);

}  // namespace terracast::kernels
#endif
