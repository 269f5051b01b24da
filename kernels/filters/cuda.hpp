// A CUDA kernel for a DifferenceTask that is a dense gradient. Its threads take several rows each
// and keep them in registers, so that it runs at nearly the speed of memory.
#pragma once

#include "kernels/filters/tasks.hpp"

namespace terracast::kernels {

inline constexpr cuda::Symbol gradient_symbol{&filters_fatbin, "dense_gradient"};

/// The cells of a thread block
inline constexpr int gradient_cols = 128;
inline constexpr int gradient_rows = 8;

using GradientKernel = cuda::Kernel<DifferenceTask>;

}  // namespace terracast::kernels
