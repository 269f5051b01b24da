#include "kernels/automaton/step_cuda.cuh"
#include "tests/automata/examples-inl.hpp"

namespace terracast::kernels {

TERRACAST_AUTOMATON_KERNELS(life, Life)
TERRACAST_AUTOMATON_KERNELS(heat, Heat<1>)
TERRACAST_AUTOMATON_KERNELS(wide_heat, Heat<9>)

}  // namespace terracast::kernels
