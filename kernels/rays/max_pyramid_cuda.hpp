// The CUDA kernel that fills one level of a max pyramid.
#pragma once

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/rays/max_pyramid.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin rays_max_pyramid_fatbin;

/// It takes the level's source, its number and its grid.
using PyramidKernel = cuda::Kernel<GridView<const float>, int, GridView<float>>;

inline constexpr int pyramid_threads = 128;

/// Returns how many pyramid blocks of a row one thread block covers, at one source
/// column per thread.
constexpr int blocks_per_group(int level) {
    return (pyramid_threads - 2 * widening(level) - own_entries(level)) / blocks_per_parent + 1;
}

}  // namespace terracast::kernels
