// The state of a batch of runs, as the back ends see it. Its pointers are on the device.
//
// A step takes only the tiles that are awake: those within reach of a change in the step before.
// The others would come out as they are, since no rule depends on the time.
#pragma once

#include <span>

#include "kernels/automaton/model.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::kernels {

/// A tile is a warp.
inline constexpr int tile_cols = 8;
inline constexpr int tile_rows = 4;

/// A tile of one run. The tiles count from the grid's corner, and those of its rim are negative.
struct TileOfRun {
    Cell tile;
    int run = 0;
};

struct Lattice {
    Window cells;
    Window tiles;      ///< Those that cover the cells.
    Window all_tiles;  ///< With a rim that holds the outside.
    int planes = 0;    ///< Of each run: the lasting ones, and on the CPU the transient.
    double* values = nullptr;

    int* woken_for = nullptr;    ///< For each run and tile, the last step that it was listed for.
    TileOfRun* lists = nullptr;  ///< Of the tiles that are awake, for even and for odd steps.
    std::ptrdiff_t list_size = 0;
    int* counts = nullptr;       ///< Of those lists, as each back end keeps them.
    int* last_change = nullptr;  ///< The step of each run's,
    Window watched;              ///< among these tiles.

    static constexpr Lattice shaped(Window cells, int reach, int planes) {
        const Window tiles = tiles_of(cells);
        return {.cells = cells,
                .tiles = tiles,
                .all_tiles = tiles.grown(divide_up(reach, tile_rows)),
                .planes = planes,
                .watched = tiles};
    }

    constexpr int stride() const { return all_tiles.cols * tile_cols; }

    /// With one more cache line, or the planes could all fall in one set of a cache.
    constexpr std::ptrdiff_t plane_size() const {
        return all_tiles.size() * tile_cols * tile_rows + 8;
    }

    /// In the run's first plane.
    constexpr double* at(int run, Cell cell) const {
        return values + std::ptrdiff_t{run} * planes * plane_size() +
               std::ptrdiff_t{cell.row - all_tiles.row * tile_rows} * stride() +
               (cell.col - all_tiles.col * tile_cols);
    }

    constexpr int& stamp_of(TileOfRun of) const {
        return woken_for[of.run * tiles.size() + of.tile.row * tiles.cols + of.tile.col];
    }

    constexpr TileOfRun* list_for(int step) const { return lists + step % 2 * list_size; }

    /// Each run has a list of its own.
    constexpr int& count_on_cpu(int run, int step) const { return counts[2 * run + step % 2]; }

    /// All runs share a list. Three counts take turns: that of this step, that of the next, and one
    /// that is being cleared.
    constexpr int& count_on_gpu(int step) const { return counts[step % 3]; }

    /// The cells of some tiles, and the tiles of some cells.
    constexpr Window cells_of(Window some) const {
        return overlap({some.col * tile_cols, some.row * tile_rows, some.cols * tile_cols,
                        some.rows * tile_rows},
                       cells);
    }
    static constexpr Window tiles_of(Window some) {
        const Cell first{some.col / tile_cols, some.row / tile_rows};
        return {first.col, first.row, divide_up(some.end_col(), tile_cols) - first.col,
                divide_up(some.end_row(), tile_rows) - first.row};
    }
};

/// One bit for each cell of a tile, row by row.
using TileCells = std::uint32_t;

/// The tiles within `reach` cells of the rectangle around some cells of a tile.
template <int reach>
constexpr Window tiles_near(Cell tile, TileCells changed, Window tiles) {
    // The cells of a tile that reach one tile farther to the left, and upward, than the rest.
    constexpr int cols = reach % tile_cols;
    constexpr int rows = reach % tile_rows;
    constexpr TileCells left_side = ((1U << cols) - 1) * 0x01010101U;
    constexpr TileCells top = (1U << rows * tile_cols) - 1;
    const auto more = [&](std::uint64_t side) { return (changed & side) != 0 ? 1 : 0; };

    const int left = reach / tile_cols + more(left_side);
    const int right = reach / tile_cols + more(left_side << (tile_cols - cols));
    const int above = reach / tile_rows + more(top);
    const int below =
        reach / tile_rows + more(std::uint64_t{top} << (tile_rows - rows) * tile_cols);
    return overlap({tile.col - left, tile.row - above, left + right + 1, above + below + 1}, tiles);
}

/// Step 0 is Start, on every tile.
struct Steps {
    int first = 0;
    int last = 0;
};

template <class Model>
void step_on_cpu(const Lattice& lattice, std::span<const Model> runs, Steps steps,
                 Progress& progress);

template <class Model>
void step_on_cuda(const Lattice& lattice, std::span<const Model> runs, Steps steps,
                  Progress& progress);

}  // namespace terracast::kernels
