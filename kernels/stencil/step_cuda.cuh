// Steps a stencil model on a GPU. A step lasts microseconds, so one cooperative launch takes many,
// and the time step never leaves the device. A thread block takes one tile at a time through all
// stages, with its patch in shared memory.
#pragma once

#include <cooperative_groups.h>

#include "kernels/stencil/patch-inl.hpp"
#include "kernels/stencil/pool.hpp"
#include "kernels/stencil/tile_report.hpp"

namespace terracast::kernels::stencil {

template <class Model>
struct SharedStorage {
    std::array<typename Model::Real, Model::planes.working * patch_stride> work;
    Columns<Model> columns;
    std::array<int, 9> slots;
};

template <int Number, class Step, class Real>
__device__ __forceinline__ void apply_stages(const Step& step, on_cuda::Patch<Real> patch) {
    if constexpr (Number < Step::stages.size()) {
        constexpr Span cells = Step::stages[Number];
        for (patch.at = cells.first + threadIdx.x; patch.at < cells.end; patch.at += blockDim.x) {
            apply(on_cuda::Stage<Number>{}, step, patch);
        }
        __syncthreads();
        apply_stages<Number + 1>(step, patch);
    }
}

__device__ inline void include_atomically(Totals& all, const Totals& own) {
    using Bits = unsigned long long;  // The only type that these atomics take.
    for (std::size_t sum = 0; sum < own.sums.size(); ++sum) {
        if (own.sums[sum] != 0) atomicAdd(reinterpret_cast<Bits*>(&all.sums[sum]), own.sums[sum]);
    }
    if (own.fault != 0) atomicMax(reinterpret_cast<Bits*>(&all.fault), own.fault);
    // Floats that are not negative have the order of their bits.
    atomicMax(reinterpret_cast<int*>(&all.rate), __float_as_int(own.rate));
    atomicAdd(&all.active_tiles, own.active_tiles);
}

template <class Model, class Real>
__device__ __forceinline__ void step_tile(const Pool<Real>& pool, const Model& model, TileOfRun of,
                                          int number, SharedStorage<Model>& shared) {
    constexpr Planes planes = Model::planes;
    const int thread = static_cast<int>(threadIdx.x);
    if (thread < 9) shared.slots[thread] = pool.slot_of(of.neighbour(thread));
    const auto step = model.step_at(pool.clocks[of.run]);
    __syncthreads();
    for (int at = thread; at < patch_cells; at += threads_per_tile) {
        const Cell in_nine{at % patch_side + side - halo, at / patch_side + side - halo};
        const Real* const first =
            pool.plane(shared.slots[in_nine.row / side * 3 + in_nine.col / side],
                       planes.of_step(number)) +
            in_nine.row % side * side + in_nine.col % side;
        for (int plane = 0; plane < planes.stepped; ++plane) {
            shared.work[plane * patch_stride + at] = first[plane * tile_cells];
        }
    }
    on_cuda::Patch<Real> patch{pool.ground_of(of.tile), shared.work.data(),
                               pool.plane(shared.slots[4], planes.of_step(number + 1)),
                               pool.plane(shared.slots[4], planes.first_kept())};
    __syncthreads();
    apply_stages<0>(step, patch);
    for (patch.cell = thread; patch.cell < tile_cells; patch.cell += threads_per_tile) {
        patch.at = in_patch(patch.cell);
        finish(step, patch);
    }
    __syncthreads();
    static_assert(Columns<Model>::lines * side <= threads_per_tile);
    if (thread < Columns<Model>::lines * side) {
        shared.columns.fill(shared.work.data(), thread / side, thread % side);
    }
    __syncthreads();

    // The next tile leaves `columns` and `work` alone until after its first barrier.
    if (thread == warpSize) {
        include_atomically(pool.totals[of.run], shared.columns.totals(shared.work.data(), of.tile));
    }
    const TileOfRun woken = of.neighbour(thread);
    if (thread >= 9 || !pool.tiles.contains(woken.tile) || !shared.columns.wakes(thread)) return;
    const int next = number + 1;
    if (atomicExch(&pool.listed[pool.index_of(woken)], next + 1) > next) return;
    pool.lists[next % 2][atomicAdd(&pool.counters->awake[next % 2], 1)] = woken;
}

template <class Model, class Real>
__device__ __forceinline__ void take_steps(const Pool<Real>& pool, const Model* models, Leg leg) {
    __shared__ SharedStorage<Model> shared;
    const auto grid = cooperative_groups::this_grid();
    const auto thread = static_cast<int>(grid.thread_rank());
    const auto threads = static_cast<int>(grid.size());
    const auto block = static_cast<int>(blockIdx.x);
    const auto blocks = static_cast<int>(gridDim.x);
    Counters& counters = *pool.counters;
    const int first = counters.step;
    for (int step = first, tiles = 0;; ++step) {
        const int awake = counters.awake[step % 2];
        if (leg.sweeps) {
            for (int probe = thread; probe < pool.probes.size(); probe += threads) {
                pool.sample(probe, step, step - first);
            }
            for (int index = block; index < awake; index += blocks) {
                const TileOfRun of = pool.lists[step % 2][index];
                if (pool.is_computed(of)) step_tile(pool, models[of.run], of, step, shared);
            }
            grid.sync();

            // Slots are given out only now, when no block reads them.
            for (int index = thread; index < counters.awake[(step + 1) % 2]; index += threads) {
                const TileOfRun woken = pool.lists[(step + 1) % 2][index];
                int& slot = pool.slots[pool.index_of(woken)];
                if (slot != 0) continue;
                slot = atomicAdd(&counters.slots, 1);
                if (pool.lacks_ground_around(woken)) counters.lacks_ground = 1;
            }
            if (thread == 0) {
                counters.awake[step % 2] = 0;
                counters.step = step + 1;
            }
        }
        // The last threads take the clocks, since the first have the slots.
        for (int run = threads - 1 - thread; leg.concludes && run < pool.runs; run += threads) {
            pool.conclude(models[run], run, leg.until);
        }
        grid.sync();
        tiles += awake;
        if (awake == 0 || pool.ends_leg(leg, step + 1 - first, tiles)) return;
    }
}

/// Defines the kernel that a model names.
#define TERRACAST_STENCIL_KERNEL(function, Model)                                            \
    extern "C" __global__ void __launch_bounds__(stencil::threads_per_tile, 4) function(     \
        const stencil::Pool<Model::Real> pool, const void* models, const stencil::Leg leg) { \
        stencil::take_steps(pool, static_cast<const Model*>(models), leg);                   \
    }                                                                                        \
    static_assert(Model::kernel.name == #function &&                                         \
                  stencil::StepKernel<Model::Real>::is_type_of<function>);

}  // namespace terracast::kernels::stencil
