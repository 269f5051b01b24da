// Flocks on CUDA. Four kernels sort the birds into the spatial hash, and then a thread flies each,
// in the order of the hash, so that a warp's birds share their neighbours.
#include "kernels/core/parallel.cuh"
#include "kernels/flock/advance-inl.hpp"
#include "kernels/flock/steering-inl.hpp"

namespace terracast::kernels::flock {

namespace {

constexpr int slots_per_thread = slots_per_block / threads_per_block;
using Slots = std::array<int, slots_per_thread>;
struct alignas(16) AlignedSlots : Slots {};

__device__ int own_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

__device__ AlignedSlots& own_slots(int* all) {
    return reinterpret_cast<AlignedSlots*>(all)[own_index()];
}

__device__ int sum_of(const Slots& counts) {
    int sum = 0;
    for (const int count : counts) sum += count;
    return sum;
}

/// A straggler searches far, and would keep a whole warp waiting. So the stragglers share warps,
/// and those start first. Returns -1 for a thread that has no bird.
__device__ int own_bird(const StepTask& task, const Sorting& sorting) {
    if (own_index() < *sorting.straggler_count) return sorting.stragglers[own_index()];
    const int entry = own_index() - *sorting.straggler_count;
    if (entry >= task.starts[task.hash.slots()]) return -1;
    const int bird = task.entries[entry].bird;
    return sorting.ranks[bird].col >= 0 ? bird : -1;
}

template <int room>
__device__ __forceinline__ void fly(const StepTask& task, const Sorting& sorting) {
    const int bird = own_bird(task, sorting);
    if (bird < 0) return;
    const auto [sum, reach] = on_cuda::steering_of<room>(task, bird);
    on_cuda::advance(task, bird, {sum.x, sum.y, sum.z}, reach,
                     task.tallies[own_index() % tally_copies]);
}

}  // namespace

extern "C" __global__ void count_birds(const StepTask task, const Sorting sorting) {
    const int bird = own_index();
    if (bird >= task.bird_count) return;
    if (bird == 0) *sorting.straggler_count = 0;
    const int slot = task.slot_for(bird);
    sorting.ranks[bird] = {slot, slot >= 0 ? atomicAdd(&sorting.counts[slot], 1) : 0};
}
static_assert(StepKernel::is_type_of<count_birds>);

extern "C" __global__ void sum_slots(const StepTask /*task*/, const Sorting sorting) {
    const AlignedSlots counts = own_slots(sorting.counts);
    const int total = parallel::block_exclusive_scan<threads_per_block>(sum_of(counts)).total;
    if (threadIdx.x == 0) sorting.sums[blockIdx.x] = total;
}
static_assert(StepKernel::is_type_of<sum_slots>);

extern "C" __global__ void scan_slots(const StepTask task, const Sorting sorting) {
    int earlier = 0;
    for (unsigned block = threadIdx.x; block < blockIdx.x; block += threads_per_block) {
        earlier += sorting.sums[block];
    }
    earlier = parallel::block_exclusive_scan<threads_per_block>(earlier).total;
    __syncthreads();
    AlignedSlots slots = own_slots(sorting.counts);
    int start = earlier + parallel::block_exclusive_scan<threads_per_block>(sum_of(slots)).before;
    for (int& slot : slots) slot = std::exchange(start, start + slot);
    own_slots(task.starts) = slots;
    own_slots(sorting.counts) = {};
    if ((own_index() + 1) * slots_per_thread == task.hash.slots()) {
        task.starts[task.hash.slots()] = start;
    }
}
static_assert(StepKernel::is_type_of<scan_slots>);

extern "C" __global__ void enter_birds(const StepTask task, const Sorting sorting) {
    const int bird = own_index();
    if (bird >= task.bird_count) return;
    const auto [slot, rank] = sorting.ranks[bird];
    if (slot < 0) return;
    task.entries[task.starts[slot] + rank] = {task.birds[bird].place, bird};
    if (task.courses[bird].reach <= task.traits[task.group_of(bird).species].straggling) return;
    sorting.stragglers[atomicAdd(sorting.straggler_count, 1)] = bird;
    sorting.ranks[bird].col = -1;
}
static_assert(StepKernel::is_type_of<enter_birds>);

extern "C" __global__ void __launch_bounds__(fliers_per_block, 24)
    fly_with_few(const StepTask task, const Sorting sorting) {
    fly<few_neighbours>(task, sorting);
}
static_assert(StepKernel::is_type_of<fly_with_few>);

extern "C" __global__ void __launch_bounds__(fliers_per_block)
    fly_with_many(const StepTask task, const Sorting sorting) {
    fly<most_neighbours>(task, sorting);
}
static_assert(StepKernel::is_type_of<fly_with_many>);

}  // namespace terracast::kernels::flock
