#pragma once

#include <array>

#include "kernels/visibility/tally.hpp"

namespace terracast::kernels {

/// Copies a block's observer to shared memory, where it takes no registers. Every thread calls it.
__device__ inline const Post& shared_copy_of(const Post& post) {
    constexpr int words = sizeof(Post) / sizeof(int);
    struct alignas(Post) Copy : std::array<int, words> {};
    __shared__ Copy copy;
    const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    static_assert(words <= 128, "a block has a thread for each word");
    if (thread < words) copy[thread] = reinterpret_cast<const int*>(&post)[thread];
    __syncthreads();
    return *reinterpret_cast<const Post*>(copy.data());
}

}  // namespace terracast::kernels
