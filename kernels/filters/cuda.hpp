// A CUDA kernel for a DifferenceTask whose matrix is 3 x 3, as Sobel's is. Its threads take several
// rows each and keep them in registers, so that it runs at nearly the speed of memory.
#pragma once

#include <array>

#include "kernels/filters/tasks.hpp"

namespace terracast::kernels {

struct SmallDifferenceTask {
    static constexpr cuda::Symbol kernel{&filters_fatbin, "small_difference"};
    static constexpr int cols = 128;  ///< Of a thread block.
    static constexpr int rows = 16;

    DifferenceTask task;
    std::array<float, 9> weights{};
};

using SmallDifferenceKernel = cuda::Kernel<SmallDifferenceTask>;

}  // namespace terracast::kernels
