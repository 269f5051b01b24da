// The examples' CUDA back end in a build made without the CUDA toolkit.
#include "kernels/automaton/lattice.hpp"
#include "kernels/core/device.hpp"
#include "tests/automata/examples.hpp"

namespace terracast::kernels {

template <class Model>
void step_on_cuda(const Lattice& /*lattice*/, std::span<const Model> /*runs*/, Steps /*steps*/,
                  Progress& /*progress*/) {
    throw NoGpu("these tests were built without CUDA");
}

template void step_on_cuda(const Lattice&, std::span<const Life>, Steps, Progress&);
template void step_on_cuda(const Lattice&, std::span<const Heat<1>>, Steps, Progress&);
template void step_on_cuda(const Lattice&, std::span<const Heat<9>>, Steps, Progress&);

}  // namespace terracast::kernels
