#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/automata/examples_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/automaton/step_cpu-inl.hpp"
#include "tests/automata/examples-inl.hpp"

#if HWY_ONCE
namespace terracast::kernels {

template void step_on_cpu(const Lattice&, std::span<const Life>, Steps, Progress&);
template void step_on_cpu(const Lattice&, std::span<const Heat<1>>, Steps, Progress&);
template void step_on_cpu(const Lattice&, std::span<const Heat<9>>, Steps, Progress&);

}  // namespace terracast::kernels
#endif
