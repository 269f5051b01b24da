// Cuts a job's results into tiles that fit in memory.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>

#include "kernels/core/grid.hpp"

namespace terracast {

/// Tiles are whole blocks of a GeoTIFF.
inline constexpr int block_side = 256;

/// What a tool holds to compute the results of one tile.
struct Footprint {
    Window reach;  ///< The cells that it reads. Only their number matters.
    std::size_t bytes = 0;
    std::size_t shared_bytes = 0;  ///< More, which all tiles have in common,
    std::size_t host_bytes = 0;    ///< and more of those, which never reach a GPU.

    /// While one tile is computed, the next is read and the last is written.
    std::size_t on_host() const { return host_bytes + shared_bytes + 2 * bytes; }
    std::size_t on_gpu() const { return shared_bytes + bytes; }
};

/// A tool's declared reach: the most that any tile of that size needs.
using FootprintOf = std::function<Footprint(Window tile)>;

struct Room {
    std::size_t on_host = 0;
    std::size_t on_gpu = std::numeric_limits<std::size_t>::max();

    bool holds(const Footprint& tile) const;
};

constexpr Window least_tile(Window results) { return Tiling{results, block_side, block_side}[0]; }

/// The widest that read little more than they compute, since many files are stored in rows. If
/// none fits, the least tile.
Tiling tiles_within(Room room, Window results, const FootprintOf& footprint);

/// A list of items, or of steps, in that many batches at most. Each row is an item.
constexpr Tiling batches_of(int items, int batches) {
    return {{0, 0, 1, items}, 1, divide_up(items, batches)};
}

/// Whether it is such a list, or its tiles stack up to whole blocks.
bool is_sound(Tiling tiles);

/// Cut into at least that many, as far as rows allow. Thin ones stack up to whole blocks.
Tiling thinned(Tiling tiles, int at_least);

}  // namespace terracast
