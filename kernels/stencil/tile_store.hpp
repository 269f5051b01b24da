// Owns the memory of a Pool, and makes it grow with the area that the runs reach.
#pragma once

#include <functional>

#include "kernels/core/device_array.hpp"
#include "kernels/core/sparse_grid.hpp"
#include "kernels/stencil/pool.hpp"

namespace terracast::kernels::stencil {

static_assert(SparseGrid<float>::side == side);

/// Thrown when the runs need more than Setting::most_bytes.
class OutOfRoom : public std::runtime_error {
public:
    OutOfRoom() : std::runtime_error("The runs have outgrown their memory.") {}
};

template <class Real>
struct Setting {
    Window cells;
    /// Returns each ground plane on a window, which may reach beyond `cells`.
    std::function<std::vector<Grid<Real>>(Window)> read_ground;
    Device device;
    std::size_t most_bytes = std::numeric_limits<std::size_t>::max();
    Partition partition;       ///< Ranks share only a batch of one run.
    std::vector<Cell> probes;  ///< In the first run
    int unread_ground = 0;  ///< The last ground planes, if these runs neither read nor store them
};

template <class Real>
class TileStore {
public:
    using Tile = SparseGrid<Real>::Tile;

    TileStore(const Setting<Real>& setting, Planes planes, int runs);

    /// All but the clocks, the totals and the probes. It is valid until the store is changed.
    Pool<Real> pool() const;

    const Counters& counters() const { return counters_; }
    std::size_t bytes() const;

    /// Catches up with a leg, and gives the next one the room and the ground that it needs.
    void settle();

    /// Empties every run, and goes to `step`.
    void reset(int step);

    /// Gives the tiles slots, and returns those. With `wakes`, the next step computes them.
    std::vector<int> admit(std::span<const TileOfRun> some, bool wakes);

    /// Returns the first `count` tiles of a step's list, which lasts until two steps later.
    std::vector<TileOfRun> listed(int step, int count) const {
        return lists_[step % 2].read(0, count);
    }
    std::vector<TileOfRun> awake() const {
        return listed(counters_.step, counters_.awake[counters_.step % 2]);
    }

    /// read() and write() take consecutive planes of a slot.
    std::vector<Real> read(int slot, int plane, int planes) const {
        return cells_.read(start_of(slot, plane), planes * tile_cells);
    }
    void write(int slot, int plane, std::span<const Real> values) {
        cells_.write(values, start_of(slot, plane));
    }

    /// Returns the plane `plane_of(run)` of each run, on this rank's tiles.
    std::vector<SparseGrid<Real>> read_all(const std::function<int(int)>& plane_of) const;

    /// Returns a tile of a ground plane, which it loads if need be.
    Tile ground(Cell tile, int plane);

private:
    std::size_t start_of(int slot, int plane) const {
        return (static_cast<std::size_t>(slot) * host_.planes.stored() + plane) * tile_cells;
    }
    std::size_t site_size() const { return std::size_t{patch_stride} * host_.planes.ground; }

    void load_block_of(Cell tile);
    void load_around(TileOfRun of);
    void make_room();

    /// Returns the size to grow an array to, so that growing takes little time in all.
    template <class T>
    std::size_t size_for(const DeviceArray<T>& array, std::size_t needed) const;

    Setting<Real> setting_;
    std::vector<int> blocks_;
    std::vector<Cell> corners_;  ///< The first tile of each loaded block
    std::vector<std::vector<Real>>
        ground_on_host_;  ///< Of each block, unless the CPU is the device
    Pool<Real> host_;     ///< Serves to find sites, by `blocks_`.
    Counters counters_;

    DeviceArray<int> device_blocks_{setting_.device};
    DeviceArray<Real> ground_{setting_.device};
    DeviceArray<int> slots_{setting_.device};
    DeviceArray<int> listed_{setting_.device};
    DeviceArray<Real> cells_{setting_.device};
    std::array<DeviceArray<TileOfRun>, 2> lists_{DeviceArray<TileOfRun>(setting_.device),
                                                 DeviceArray<TileOfRun>(setting_.device)};
    DeviceArray<Counters> device_counters_{setting_.device};
};

}  // namespace terracast::kernels::stencil
