// The launches of step_on_cuda(): one for each process of each step. A warp takes a tile. All runs
// share one list, whose length stays on the card, so the host queues steps without waiting.
#pragma once

#include <cub/block/block_scan.cuh>

#include "kernels/automaton/here-inl.hpp"
#include "kernels/common/cuda.cuh"

namespace terracast::kernels {

inline constexpr int tile_size = tile_cols * tile_rows;
inline constexpr int tiles_per_block = 8;
inline constexpr int blocks_per_multiprocessor = 4;
inline constexpr int block_size = tiles_per_block * tile_size;

/// Adds the tiles near a warp's changes to the next step's list. The whole block must call it: it
/// compacts its new tiles, and then claims room for them all at once.
template <int reach>
__device__ void wake_near(const Lattice& lattice, TileOfRun own, TileCells changed, int step) {
    using Scan = cub::BlockScan<int, block_size, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename Scan::TempStorage scratch;
    __shared__ int first_place;

    const Window near =
        changed != 0 ? tiles_near<reach>(own.tile, changed, lattice.tiles) : Window{};
    if (changed != 0 && threadIdx.x % tile_size == 0 && lattice.watched.contains(own.tile)) {
        lattice.last_change[own.run] = step;
    }
    constexpr int most =
        (2 * divide_up(reach, tile_cols) + 1) * (2 * divide_up(reach, tile_rows) + 1);
    for (int index = static_cast<int>(threadIdx.x) % tile_size;
         index < divide_up(most, tile_size) * tile_size; index += tile_size) {
        TileOfRun tile{{}, own.run};
        int is_new = 0;
        if (index < near.size()) {
            tile.tile = {near.col + index % near.cols, near.row + index / near.cols};
            is_new = atomicExch(&lattice.stamp_of(tile), step + 1) <= step ? 1 : 0;
        }
        int place = 0;
        int total = 0;
        Scan(scratch).ExclusiveSum(is_new, place, total);
        if (threadIdx.x == 0 && total > 0) {
            first_place = atomicAdd(&lattice.count_on_card(step + 1), total);
        }
        __syncthreads();
        if (is_new != 0) {
            lattice.list_for(step + 1)[first_place + place] = tile;
        }
        __syncthreads();
    }
}

template <class Process, class Model>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor)
    apply_to_tiles(const Lattice lattice, const Model* models, int runs, int step) {
    constexpr bool is_start = std::is_same_v<Process, Start>;
    const Window all = lattice.all_tiles;
    const int per_run = all.cols * all.rows;
    const int count = is_start ? runs * per_run : lattice.count_on_card(step);
    if (blockIdx.x == 0 && threadIdx.x == 0) lattice.count_on_card(step + 2) = 0;

    const int lane = static_cast<int>(threadIdx.x) % tile_size;
    for (int first = static_cast<int>(blockIdx.x) * tiles_per_block; first < count;
         first += static_cast<int>(gridDim.x) * tiles_per_block) {
        const int index = first + static_cast<int>(threadIdx.x) / tile_size;
        TileOfRun own;
        bool changes = false;
        if (index < count) {
            own =
                is_start
                    ? TileOfRun{{all.col + index % all.cols, all.row + index % per_run / all.cols},
                                index / per_run}
                    : lattice.list_for(step)[index];
            const Cell cell{own.tile.col * tile_cols + lane % tile_cols,
                            own.tile.row * tile_rows + lane / tile_cols};
            changes = on_cuda::Here<Model>(lattice, own.run, cell, step)
                          .template undergo<Process>(models[own.run]);
        }
        if constexpr (on_cuda::makes_changes<Process, Model>) {
            wake_near<reach_of<Model>>(lattice, own, __ballot_sync(~0U, changes), step);
        }
    }
}

template <class Model>
void step_on_cuda(const Lattice& lattice, std::span<const Model> runs, Steps steps,
                  Progress& progress) {
    const cuda::Stream stream;
    const int run_count = static_cast<int>(runs.size());
    const int tiles = run_count * static_cast<int>(lattice.all_tiles.size());
    const int blocks = std::min(divide_up(tiles, tiles_per_block),
                                blocks_per_multiprocessor * cuda::multiprocessors());
    const auto launch = [&]<class... Processes>(int step, std::tuple<Processes...>) {
        (apply_to_tiles<Processes>
         <<<blocks, block_size, 0, stream>>>(lattice, runs.data(), run_count, step),
         ...);
        cuda::check_launch();
    };

    // So that a cancel waits only for about 10^9 cells, even if all are awake.
    const int steps_in_flight = divide_up(1 << 25, tiles);
    if (steps.first == 0) launch(0, std::tuple<Start>());
    for (int step = std::max(steps.first, 1); step <= steps.last; ++step) {
        launch(step, typename Model::Processes());
        if (step % steps_in_flight != 0) continue;
        stream.wait();
        progress.poll();
    }
    stream.wait();
}

}  // namespace terracast::kernels
