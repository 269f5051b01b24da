#include "engine/execution/executors/tiles.hpp"

#include <algorithm>

namespace terracast {

namespace {

/// The cap on a tile's cells: enough to fill a GPU, and few enough to write within a second.
constexpr std::int64_t ample_cells = 1 << 24;

int in_blocks(int cells) { return divide_up(cells, block_side) * block_side; }

}  // namespace

bool MemoryBudget::holds(const Footprint& tile) const {
    return tile.on_host() <= on_host && tile.on_gpu() <= on_gpu &&
           tile.reach.size() <= max_grid_cells &&
           std::max(tile.reach.cols, tile.reach.rows) <= max_grid_side;
}

Tiling tiles_within(MemoryBudget room, Window results, const FootprintOf& footprint) {
    const auto read_per_cell = [&](Tiling tiles) {
        return static_cast<double>(footprint(tiles[0]).reach.size()) /
               static_cast<double>(tiles[0].size());
    };
    Tiling best{results, block_side, block_side};
    for (int cols = in_blocks(results.cols);; cols = in_blocks(cols / 2)) {
        Tiling tiles{results, cols, 0};
        for (Tiling taller{results, cols, block_side};
             tiles.rows < results.rows && room.holds(footprint(taller[0]));
             taller.rows += block_side) {
            if (tiles.rows > 0 && taller[0].size() > ample_cells) break;
            tiles = taller;
        }
        if (tiles.rows > 0 && read_per_cell(tiles) <= 1.25) return tiles;
        if (tiles.rows > 0 && read_per_cell(tiles) < read_per_cell(best)) best = tiles;
        if (cols == block_side) return best;
    }
}

bool is_sound(Tiling tiles) {
    if (tiles.cols <= 0 || tiles.rows <= 0) return false;
    if (tiles.cols == 1) return tiles.whole.cols == 1;
    return tiles.cols % block_side == 0 &&
           (tiles.rows % block_side == 0 || block_side % tiles.rows == 0);
}

Tiling thinned(Tiling tiles, int at_least) {
    constexpr int rows_of_a_warp = 4;
    while (tiles.size() < at_least && tiles.rows > rows_of_a_warp) {
        tiles.rows = tiles.rows > block_side ? tiles.rows - block_side : tiles.rows / 2;
    }
    return tiles;
}

}  // namespace terracast
