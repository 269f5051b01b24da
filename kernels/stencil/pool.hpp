// The state of a batch of runs, as the back ends see it. Its pointers are on the device.
//
// Nothing is stored for the whole grid. The ground is loaded in blocks of tiles as runs come near
// them, which gives each of those tiles a site. A run's state on a site has a slot once the tile
// has been awake. Slot 0 stands for all others, and holds zeros.
#pragma once

#include "kernels/stencil/partition.hpp"

namespace terracast::kernels::stencil {

inline constexpr int block_tiles = 8;  ///< Along each side of a block
inline constexpr int sites_per_block = block_tiles * block_tiles;

struct TileOfRun {
    Cell tile;
    int run = 0;

    /// Numbers the 3 x 3 tiles around this one row by row.
    constexpr TileOfRun neighbour(int index) const {
        return {{tile.col + index % 3 - 1, tile.row + index / 3 - 1}, run};
    }
};

struct Counters {
    int step = 0;
    std::array<int, 2> awake{};  ///< The lengths of the two lists
    int slots = 1;               ///< In use. The host must make room before the next step.
    int lacks_ground = 0;        ///< 1 if the host must load a block before the next step
    int is_due = 0;              ///< 1 if a run has reached Leg::until
};

/// The steps of one launch.
struct Leg {
    static constexpr int most_steps = 1024;
    /// Under a second on the oldest GPUs.
    static constexpr int most_tiles = 1 << 19;

    double until = 0;
    /// Ranks combine their totals between the two halves of a step, so they take one at a time.
    bool sweeps = true;
    bool concludes = true;
};

template <class Real>
struct Pool {
    static constexpr int outside = -1;
    static constexpr int not_loaded = -2;

    Planes planes;
    Window tiles;
    Partition partition;
    int runs = 0;
    int capacity = 0;  ///< In slots

    const int* blocks = nullptr;   ///< 1 + each block's place in `ground`, or 0
    const Real* ground = nullptr;  ///< For each site, a patch of each plane
    int* slots = nullptr;          ///< For each site and run
    int* listed = nullptr;         ///< Likewise: 1 + the last step for which the tile was listed
    Real* cells = nullptr;         ///< For each slot, a tile of each plane
    std::array<TileOfRun*, 2> lists{};  ///< The awake tiles of even and of odd steps
    Counters* counters = nullptr;
    Clock* clocks = nullptr;
    Totals* totals = nullptr;

    /// Each step of a leg begins by sampling the first run: its time, and then the stepped planes
    /// at each probe.
    std::span<const Cell> probes;
    double* samples = nullptr;

    constexpr int block_of(Cell tile) const {
        return tile.row / block_tiles * divide_up(tiles.cols, block_tiles) + tile.col / block_tiles;
    }

    constexpr int site_of(Cell tile) const {
        if (!tiles.contains(tile)) return outside;
        const int block = blocks[block_of(tile)];
        if (block == 0) return not_loaded;
        return (block - 1) * sites_per_block + tile.row % block_tiles * block_tiles +
               tile.col % block_tiles;
    }

    /// The place of a loaded tile in `slots` and `listed`.
    constexpr std::ptrdiff_t index_of(TileOfRun of) const {
        return std::ptrdiff_t{site_of(of.tile)} * runs + of.run;
    }

    constexpr int slot_of(TileOfRun of) const {
        return site_of(of.tile) < 0 ? 0 : slots[index_of(of)];
    }

    constexpr Real* plane(int slot, int index) const {
        return cells + (std::ptrdiff_t{slot} * planes.stored() + index) * tile_cells;
    }

    constexpr const Real* ground_of(Cell tile) const {
        return ground + std::ptrdiff_t{site_of(tile)} * planes.ground * patch_stride;
    }

    constexpr bool is_computed(TileOfRun of) const {
        return clocks[of.run].ending == Clock::running && partition.owns(of.tile);
    }

    constexpr bool lacks_ground_around(TileOfRun of) const {
        bool lacks = false;
        for (const int corner : {0, 2, 6, 8, 1, 3, 5, 7}) {
            lacks = lacks || site_of(of.neighbour(corner).tile) == not_loaded;
        }
        return lacks;
    }

    constexpr int sample_size() const {
        return 1 + static_cast<int>(probes.size()) * planes.stepped;
    }

    constexpr void sample(int probe, int step, int steps_of_leg) const {
        const Cell cell = probes[probe];
        const Real* const first =
            plane(slot_of({{cell.col / side, cell.row / side}, 0}), planes.of_step(step)) +
            cell.row % side * side + cell.col % side;
        double* const row = samples + std::ptrdiff_t{steps_of_leg} * sample_size();
        if (probe == 0) row[0] = clocks[0].time;
        for (int index = 0; index < planes.stepped; ++index) {
            row[1 + probe * planes.stepped + index] = first[index * tile_cells];
        }
    }

    /// Ends a run's step. A fault's totals are left for the host.
    template <class Model>
    constexpr void conclude(const Model& model, int run, double until) const {
        Clock& clock = clocks[run];
        if (clock.ending != Clock::running) return;
        ++clock.step;
        clock.time += clock.last_dt = clock.dt;
        if (totals[run].fault != 0) {
            clock.ending = Clock::faulty;
            return;
        }
        model.conclude(clock, totals[run]);
        totals[run] = {};
        if (clock.time >= until || (runs == 1 && clock.ending != Clock::running)) {
            counters->is_due = 1;
        }
    }

    /// True if the host must act, or has been kept waiting long enough, before the next step.
    constexpr bool ends_leg(const Leg& leg, int steps_taken, int tiles_taken) const {
        return !leg.sweeps || !leg.concludes || counters->is_due != 0 ||
               counters->lacks_ground != 0 || counters->slots > capacity ||
               steps_taken == Leg::most_steps || tiles_taken > Leg::most_tiles;
    }
};

/// It takes a model for each run.
template <class Real>
using StepKernel = cuda::Kernel<Pool<Real>, const void*, Leg>;
inline constexpr int threads_per_tile = 192;

template <class Model>
void step_on_cpu(const Pool<typename Model::Real>& pool, const void* models, const Leg& leg,
                 Progress& progress);

}  // namespace terracast::kernels::stencil
