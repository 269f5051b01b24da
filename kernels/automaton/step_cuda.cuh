// The kernels of step_on_cuda(). A step lasts microseconds, so one cooperative launch takes many:
// its blocks all stay resident, and synchronise after each process that makes changes.
//
// All runs share one list of tiles. Each block takes an equal share of it, and each warp one tile
// at a time.
#pragma once

#include <cooperative_groups.h>

#include "kernels/automaton/step_cuda.hpp"
#include "kernels/automaton/warp_tile.cuh"
#include "kernels/core/parallel.cuh"
#include "kernels/core/span.hpp"

namespace terracast::kernels {

/// A block's shared memory.
template <class Model>
struct SharedStorage {
    std::array<int3, block_size> tiles;  ///< Column, row and run.
    std::array<TileCells, block_size> changes;
    int taken;  ///< Tiles claimed so far. Warps claim them one by one, as their costs vary.
    std::array<WarpTile<Model>, warps_per_block> warps;
};

/// Adds the tiles near each thread's changes to the next step's list. The whole block must call it:
/// it compacts its new tiles, and then claims room for them all at once.
template <int reach>
__device__ void wake_near(const Lattice& lattice, TileOfRun own, TileCells changed, int step) {
    constexpr int cols = 2 * divide_up(reach, tile_cols) + 1;
    constexpr int rows = 2 * divide_up(reach, tile_rows) + 1;
    const auto neighbour = [&](int index) {
        return TileOfRun{
            {own.tile.col + index % cols - cols / 2, own.tile.row + index / cols - rows / 2},
            own.run};
    };
    std::array<int, cols * rows> stamps{};
    int unlisted = 0;
    if (changed != 0) {
        if (lattice.watched.contains(own.tile)) lattice.last_change[own.run] = step;
        const Window near = tiles_near<reach>(own.tile, changed, lattice.tiles);
#pragma unroll
        for (int index = 0; index < cols * rows; ++index) {
            const TileOfRun tile = neighbour(index);
            stamps[index] =
                near.contains(tile.tile) ? atomicExch(&lattice.stamp_of(tile), step + 1) : step + 1;
        }
#pragma unroll
        for (const int stamp : stamps) unlisted += stamp <= step ? 1 : 0;
    }

    const int place = parallel::block_compact<block_size>(unlisted, lattice.count_on_gpu(step + 1));
    if (unlisted == 0) return;
    TileOfRun* next = lattice.list_for(step + 1) + place;
#pragma unroll
    for (int index = 0; index < cols * rows; ++index) {
        if (stamps[index] <= step) *next++ = neighbour(index);
    }
}

/// Applies a process to this block's share of `count` tiles, which `tile_at` returns by index.
template <class Process, class Model, class TileAt>
__device__ void apply_to_share(const Lattice& lattice, const Model* models, int step, int count,
                               TileAt tile_at, SharedStorage<Model>& shared) {
    const int thread = static_cast<int>(threadIdx.x);
    const int warp = thread / tile_size;
    const int each = divide_up(count, static_cast<int>(gridDim.x));
    const int block = static_cast<int>(blockIdx.x);
    const Span share{block * each, min((block + 1) * each, count)};

    for (int first = share.first; first < share.end; first += block_size) {
        const int held = min(block_size, share.end - first);
        const TileOfRun own = thread < held ? tile_at(first + thread) : TileOfRun{};
        shared.tiles[thread] = {own.tile.col, own.tile.row, own.run};
        if (thread == 0) shared.taken = warps_per_block;
        __syncthreads();
        for (int index = warp; index < held; index = __shfl_sync(~0U, index, 0)) {
            const auto [col, row, run] = shared.tiles[index];
            const TileCells changed = shared.warps[warp].template apply_process<Process>(
                lattice, models[run], {{col, row}, run}, step);
            if (thread % tile_size == 0) {
                shared.changes[index] = changed;
                index = atomicAdd(&shared.taken, 1);
            }
        }
        __syncthreads();
        wake_near<reach_of<Model>>(lattice, own, thread < held ? shared.changes[thread] : 0, step);
    }
}

template <class Model>
__device__ __forceinline__ void start_runs(const Lattice& lattice, const Model* models, int runs) {
    __shared__ SharedStorage<Model> shared;
    const Window all = lattice.all_tiles;
    const int per_run = all.cols * all.rows;
    const auto numbered = [&](int index) {
        return TileOfRun{{all.col + index % all.cols, all.row + index % per_run / all.cols},
                         index / per_run};
    };
    apply_to_share<Start>(lattice, models, 0, runs * per_run, numbered, shared);
}

template <class Model, class... Processes>
__device__ __forceinline__ void take_steps(const Lattice& lattice, const Model* models, Steps steps,
                                           std::tuple<Processes...> /*tags*/) {
    __shared__ SharedStorage<Model> shared;
    const auto grid = cooperative_groups::this_grid();
    for (int step = steps.first; step <= steps.last; ++step) {
        const int count = lattice.count_on_gpu(step);
        if (grid.thread_rank() == 0) lattice.count_on_gpu(step + 2) = 0;
        if (count == 0) return;
        const auto listed = [&](int index) { return lattice.list_for(step)[index]; };
        const auto take = [&]<class Process>(Process) {
            if constexpr (on_cuda::makes_changes<Process, Model>) {
                apply_to_share<Process>(lattice, models, step, count, listed, shared);
                grid.sync();
            }
        };
        (take(Processes()), ...);
    }
}

/// Defines the two kernels that a model names.
#define TERRACAST_AUTOMATON_KERNELS(stem, Model)                                           \
    extern "C" __global__ void __launch_bounds__(block_size)                               \
        stem##_start(const Lattice lattice, const void* models, int runs) {                \
        start_runs(lattice, static_cast<const Model*>(models), runs);                      \
    }                                                                                      \
    extern "C" __global__ void __launch_bounds__(block_size, 2)                            \
        stem##_steps(const Lattice lattice, const void* models, Steps steps) {             \
        take_steps(lattice, static_cast<const Model*>(models), steps, Model::Processes()); \
    }                                                                                      \
    static_assert(Model::kernels.name == #stem && StartKernel::is_type_of<stem##_start> && \
                  StepsKernel::is_type_of<stem##_steps>);

}  // namespace terracast::kernels
