// The kernel behind cuda::copy_widened().
#pragma once

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/gpu/gpu_memory.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin core_gpu_widen_fatbin;

inline constexpr cuda::Symbol widen_symbol{&core_gpu_widen_fatbin, "widen"};
using WidenKernel = cuda::Kernel<float*, std::span<const std::int16_t>>;

}  // namespace terracast::kernels
