// The CUDA kernels of rules that are compiled beforehand. A rule's own are printed by ptx.hpp.
#pragma once

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/rules/sums.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin rules_fatbin;

namespace rules {

using FillKernel = cuda::Kernel<std::span<double>, double>;

/// A thread block takes one row of a plane. The flag is Plane::wrap_around()'s.
using WrapKernel = cuda::Kernel<double*, PlaneShape, bool>;

/// `sum_patches` has a thread block for each patch, and `sum_rows` a thread for each result.
using SumKernel = cuda::Kernel<SumTask>;

}  // namespace rules
}  // namespace terracast::kernels
