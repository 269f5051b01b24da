#include "kernels/automaton/step_cuda.cuh"
#include "tests/automata/examples-inl.hpp"

namespace terracast::kernels {

template void step_on_cuda(const Lattice&, std::span<const Life>, Steps, Progress&);
template void step_on_cuda(const Lattice&, std::span<const Heat<1>>, Steps, Progress&);
template void step_on_cuda(const Lattice&, std::span<const Heat<9>>, Steps, Progress&);

}  // namespace terracast::kernels
