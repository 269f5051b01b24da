// Steps a model on the GPU, with the two kernels of step_cuda.cuh.
#pragma once

#include "kernels/automaton/lattice.hpp"
#include "kernels/core/gpu/cuda.hpp"

namespace terracast::kernels {

inline constexpr int block_size = 512;
inline constexpr int warps_per_block = block_size / (tile_cols * tile_rows);

// They take the runs' models, and then the number of runs or the steps.
using StartKernel = cuda::Kernel<Lattice, const void*, int>;
using StepsKernel = cuda::Kernel<Lattice, const void*, Steps>;

/// `kernels` is the model's. `models` has one for each run, on the GPU.
void step_on_cuda(cuda::Symbol kernels, const Lattice& lattice, const void* models, int runs,
                  Steps steps, Progress& progress);

}  // namespace terracast::kernels
