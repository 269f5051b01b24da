#include "kernels/automaton/step_cuda.cuh"
#include "kernels/flow/sciddica-inl.hpp"

namespace terracast::kernels {

TERRACAST_AUTOMATON_KERNELS(sciddica, Sciddica)

}  // namespace terracast::kernels
