// Steps a leapfrog model on a GPU. One cooperative launch takes many steps, with a barrier after
// each stage. A warp takes one task at a time.
#pragma once

#include <cooperative_groups.h>

#include "kernels/stencil/leapfrog/nodes-inl.hpp"

namespace terracast::kernels::leapfrog {

template <int Number, class Model>
__device__ __forceinline__ void take_task(const Pool& pool, const Model& model, const Task& task,
                                          int step) {
    using namespace on_cuda;
    const auto lane = static_cast<int>(threadIdx.x % tile_cols);
    if (task.kind == plain && model.is_plain()) {
        // With every store at the end, the rows share their loads, and have all in flight at once.
        const auto nodes = [&](int row) {
            return Nodes<true>(pool, task, {lane, row}, pool.fault);
        };
        std::array<decltype(leap(Stage<Number>{}, model, nodes(0), step)), tile_rows> next{};
        TERRACAST_UNROLL
        for (int row = 0; row < tile_rows; ++row) {
            next[row] = leap(Stage<Number>{}, model, nodes(row), step);
        }
        TERRACAST_UNROLL
        for (int row = 0; row < tile_rows; ++row) commit(nodes(row), next[row]);
    } else {
        TERRACAST_DO_NOT_UNROLL
        for (int row = 0; row < int{task.rows}; ++row) {
            const Nodes<false> nodes(pool, task, {lane, row}, pool.fault);
            commit(nodes, leap(Stage<Number>{}, model, nodes, step));
        }
    }
    if (pool.amounts == nullptr || task.sources.size() == 0) return;
    __syncwarp();
    for (int source = task.sources.first + lane; source < task.sources.end; source += tile_cols) {
        pool.inject(source, step, Number);
    }
}

template <class Model>
__device__ __forceinline__ void take_steps(const Pool& pool, const Model& model) {
    const auto grid = cooperative_groups::this_grid();
    const auto tasks = static_cast<int>(pool.tasks.size());
    const auto probes = static_cast<int>(pool.probes.size());
    const auto blocks = static_cast<int>(gridDim.x);
    // A small grid spreads its tasks over all blocks, and leaves the last warps of each idle.
    const int warps = min(threads_per_block / tile_cols, divide_up(tasks, blocks));
    const auto warp = static_cast<int>(threadIdx.x / tile_cols);
    const int first = warp < warps ? static_cast<int>(blockIdx.x) * warps + warp : tasks;
    // A barrier empties the L1 cache, and a small grid's stage lasts only a few loads from beyond
    // it.
    __shared__ std::array<int4, sizeof(Task) / sizeof(int4) * threads_per_block / tile_cols>
        storage;
    Task* const own = reinterpret_cast<Task*>(storage.data()) + warp;
    if (first < tasks && threadIdx.x % tile_cols == 0) *own = pool.tasks[first];
    __syncwarp();
    const auto sweep = [&]<int Number>(on_cuda::Stage<Number> /*stage*/, int step) {
        for (int index = first; index < tasks; index += blocks * warps) {
            const Task task = index == first ? *own : pool.tasks[index];
            if (step >= task.first_step) take_task<Number>(pool, model, task, step);
        }
        grid.sync();
        // These fields stay as they are throughout the next stage.
        const int from_end = threads_per_block - 1 - static_cast<int>(threadIdx.x);
        for (int probe = from_end * blocks + static_cast<int>(blockIdx.x); probe < probes;
             probe += blocks * threads_per_block) {
            pool.sample(probe, step, Number);
        }
    };
    for (int step = pool.steps.first; step < pool.steps.end; ++step) {
        sweep(on_cuda::Stage<0>{}, step);
        sweep(on_cuda::Stage<1>{}, step);
    }
}

/// Defines the kernel that a model names.
#define TERRACAST_LEAPFROG_KERNEL(function, Model)                               \
    extern "C" __global__ void __launch_bounds__(leapfrog::threads_per_block, 1) \
        function(const leapfrog::Pool pool, const Model model) {                 \
        leapfrog::take_steps(pool, model);                                       \
    }                                                                            \
    static_assert(Model::kernel.name == #function &&                             \
                  leapfrog::LeapKernel<Model>::is_type_of<function>);

}  // namespace terracast::kernels::leapfrog
