// The kernels of parallel_cuda_test.cpp.
#include "kernels/core/parallel.cuh"

namespace terracast::test {

constexpr int threads = 128;

extern "C" __global__ void reduce_warps(double* values) {
    values[threadIdx.x] =
        parallel::warp_reduce(values[threadIdx.x], static_cast<int>(threadIdx.x % 32));
}

extern "C" __global__ void scan_block(int* values) {
    const parallel::Prefix prefix = parallel::block_exclusive_scan<threads>(values[threadIdx.x]);
    values[threadIdx.x] = prefix.before;
    if (threadIdx.x == 5) values[threads] = prefix.total;
}

/// Each thread appends its number to the list, up to twice. The list's length stands before it.
extern "C" __global__ void append_numbers(int* list) {
    const int number = static_cast<int>(blockIdx.x * threads + threadIdx.x);
    const int first = parallel::block_compact<threads>(number % 3, list[0]);
    for (int copy = 0; copy < number % 3; ++copy) list[1 + first + copy] = number;
}

extern "C" __global__ void sort_block(int* values) {
    std::array keys{values[2 * threadIdx.x], values[2 * threadIdx.x + 1]};
    parallel::block_sort<threads>(keys);
    values[2 * threadIdx.x] = keys[0];
    values[2 * threadIdx.x + 1] = keys[1];
}

}  // namespace terracast::test
