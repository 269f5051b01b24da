#include "kernels/automaton/step_cuda.cuh"
#include "kernels/stencil/step_cuda.cuh"
#include "tests/automata/examples-inl.hpp"
#include "tests/automata/ripple-inl.hpp"

namespace terracast::kernels {

TERRACAST_AUTOMATON_KERNELS(life, Life)
TERRACAST_AUTOMATON_KERNELS(heat, Heat<1>)
TERRACAST_AUTOMATON_KERNELS(wide_heat, Heat<9>)
TERRACAST_STENCIL_KERNEL(ripple_steps, Ripple)

}  // namespace terracast::kernels
