// Cuts a job's results into tiles that fit in memory.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>

#include "kernels/core/grid.hpp"

namespace terracast {

/// The side of a GeoTIFF block, in cells. Tiles are made of whole blocks.
inline constexpr int block_side = 256;

/// The memory that a tool needs to compute one tile.
struct Footprint {
    Window reach;  ///< The cells read for the tile. Only their number matters.
    std::size_t bytes = 0;
    std::size_t shared_bytes = 0;  ///< Further bytes that all tiles share.
    std::size_t host_bytes = 0;    ///< Further shared bytes that stay in RAM, never on a GPU.

    /// Bytes of RAM needed. While one tile is computed, the next is read and the previous
    /// one is written.
    std::size_t on_host() const { return host_bytes + shared_bytes + 2 * bytes; }
    std::size_t on_gpu() const { return shared_bytes + bytes; }
};

/// A tool's function that returns the most that any tile of the given size needs.
using FootprintOf = std::function<Footprint(Window tile)>;

struct MemoryBudget {
    std::size_t on_host = 0;
    std::size_t on_gpu = std::numeric_limits<std::size_t>::max();

    bool holds(const Footprint& tile) const;
};

constexpr Window least_tile(Window results) { return Tiling{results, block_side, block_side}[0]; }

/// Returns the widest tiles that fit in `room` and read little more than they compute; wide, since
/// many files are stored in rows. Falls back to the smallest tile if none fits.
Tiling tiles_within(MemoryBudget room, Window results, const FootprintOf& footprint);

/// Splits a list of items, or of steps, into at most `batches` batches. The tiling has one column,
/// and a row for each item.
constexpr Tiling batches_of(int items, int batches) {
    return {{0, 0, 1, items}, 1, divide_up(items, batches)};
}

/// True if the tiling is a list as from batches_of(), or its tiles stack into whole blocks.
bool is_sound(Tiling tiles);

/// Reduces the tiles' height until there are `at_least` tiles, as far as the rows allow. Thin tiles
/// still stack into whole blocks.
Tiling thinned(Tiling tiles, int at_least);

}  // namespace terracast
