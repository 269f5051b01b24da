#include "kernels/automaton/step_cuda.cuh"
#include "kernels/flow/sciddica-inl.hpp"

namespace terracast::kernels {

template void step_on_cuda(const Lattice&, std::span<const Sciddica>, Steps, Progress&);

}  // namespace terracast::kernels
