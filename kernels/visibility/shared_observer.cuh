#pragma once

#include <array>

#include "kernels/visibility/accumulators.hpp"

namespace terracast::kernels {

/// Copies a block's observer to shared memory, where it takes no registers. Every thread calls it.
__device__ inline const BatchedObserver& shared_copy_of(const BatchedObserver& observer) {
    constexpr int words = sizeof(BatchedObserver) / sizeof(int);
    struct alignas(BatchedObserver) Copy : std::array<int, words> {};
    __shared__ Copy copy;
    const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    static_assert(words <= 128, "a block has a thread for each word");
    if (thread < words) copy[thread] = reinterpret_cast<const int*>(&observer)[thread];
    __syncthreads();
    return *reinterpret_cast<const BatchedObserver*>(copy.data());
}

}  // namespace terracast::kernels
