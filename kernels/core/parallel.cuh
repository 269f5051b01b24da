// Reduce, scan, compact and sort inside a CUDA kernel, on CUB's warp and block levels. CUB's
// device-wide calls are avoided, since they need host code that only nvcc compiles.
//
// Every thread of the warp or block must make the call. Blocks are one-dimensional, of `threads`
// threads.
#pragma once

#include <array>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>

namespace terracast::parallel {

inline constexpr unsigned whole_warp = ~0U;

/// Returns the sum over the warp, in every lane. It adds lanes that are 16 apart first, then 8, and
/// so on, as one does when halving a vector.
template <class T>
__device__ T warp_reduce(T value, int lane) {
    using Reduce = cub::WarpReduce<T>;
    typename Reduce::TempStorage unused;  // A whole warp reduces by shuffles alone.
    // CUB adds neighbouring lanes first, so the lanes go in with their bits reversed.
    const T reordered = __shfl_sync(whole_warp, value, static_cast<int>(__brev(lane) >> 27));
    return __shfl_sync(whole_warp, Reduce(unused).Sum(reordered), 0);
}

struct Prefix {
    int before = 0;  ///< The sum over the threads before this one.
    int total = 0;
};

/// Scans one value from each thread. Synchronise the block before calling it again.
template <int threads>
__device__ Prefix block_exclusive_scan(int value) {
    using Scan = cub::BlockScan<int, threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename Scan::TempStorage scratch;
    Prefix prefix;
    Scan(scratch).ExclusiveSum(value, prefix.before, prefix.total);
    return prefix;
}

/// Claims room for this thread's `count` items at the end of a list that has `length` items, and
/// returns the index of its first. The block's items end up together, for one atomic operation.
template <int threads>
__device__ int block_compact(int count, int& length) {
    __shared__ int first_of_block;
    const Prefix prefix = block_exclusive_scan<threads>(count);
    if (threadIdx.x == 0) first_of_block = atomicAdd(&length, prefix.total);
    __syncthreads();
    return first_of_block + prefix.before;
}

/// Sorts the block's keys, of which each thread holds `each`. Thread 0 gets the lowest.
template <int threads, class Key, std::size_t each>
__device__ void block_sort(std::array<Key, each>& keys) {
    using Sort = cub::BlockRadixSort<Key, threads, each>;
    __shared__ typename Sort::TempStorage scratch;
    Key own[each];  // NOLINT(modernize-avoid-c-arrays): CUB takes nothing else.
    for (std::size_t index = 0; index < each; ++index) own[index] = keys[index];
    Sort(scratch).Sort(own);
    for (std::size_t index = 0; index < each; ++index) keys[index] = own[index];
    __syncthreads();
}

}  // namespace terracast::parallel
