// The CUDA kernels of a scan.
#pragma once

#include "kernels/detection/task.hpp"

namespace terracast::kernels::detection {

inline constexpr int threads_per_block = 256;
inline constexpr int windows_per_block = 1024;

/// The sums that fit in shared memory beside the queues. A larger patch lies in global memory.
inline constexpr int shared_sums = 9000;

struct Counters {
    int next_block = 0;
    int passed = 0;  ///< It may exceed the room for them.
    int dull = 0;
};

struct Launch {
    int first_block = 0;
    int end_block = 0;
    Counters* counters = nullptr;
    std::span<Passed> passed;
    int* scratch = nullptr;  ///< For each thread block, a plane of squares and then any patch
    int scratch_size = 0;
};

using ScanKernel = cuda::Kernel<ScanTask, Launch>;

/// Sets the level of each skipped window to -1.
using SkipKernel = cuda::Kernel<ScanTask, std::span<Passed>>;

}  // namespace terracast::kernels::detection
