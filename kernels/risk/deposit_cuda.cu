// Adds crash densities to the planes on the GPU. A warp takes a tile of cells, and its lanes vote
// on which pieces can affect the tile.
#include "kernels/core/parallel.cuh"
#include "kernels/risk/density-inl.hpp"
#include "kernels/risk/deposit_cuda.hpp"
#include "kernels/risk/tasks-inl.hpp"

namespace terracast::kernels {

namespace {

using namespace on_cuda;
using namespace deposit_cuda;
using parallel::whole_warp;
static_assert(warp_size == pieces_per_group);

__device__ int lane() { return static_cast<int>(threadIdx.x); }

__device__ Cell own_cell(Cell corner) {
    return {corner.col + lane() % tile_cols, corner.row + lane() / tile_cols};
}

__device__ double warp_sum(double value) { return parallel::warp_reduce(value, lane()); }

/// Calls `use(pieces, set)` for each group that may matter to the tile.
template <class Use>
__device__ void for_pieces_near(const DepositTask& task, const Source& source, Circle tile,
                                double least_reach, Use use) {
    for (const PieceGroup& group : source.groups.of(task.groups)) {
        if (!may_matter(group, tile)) continue;
        const Piece* const pieces = task.pieces + group.pieces.first;
        const PieceSet set = __ballot_sync(
            whole_warp, lane() < group.pieces.count &&
                            may_matter(pieces[lane()], source.distributions, tile, least_reach));
        if (set != 0) use(pieces, set);
    }
}

/// Returns the density in this lane's cell of the tile at `corner`. The whole warp must call it.
__device__ double density_in_tile(const DepositTask& task, const Source& source, Cell corner) {
    const double size = task.cell_size;
    const Circle tile = circle_around({corner.col, corner.row, tile_cols, tile_rows}, size);
    const Vector2 centre = centre_of(Window::of(own_cell(corner)), size);

    Sample whole = first_sample(source.distributions, {centre.x, centre.y});
    for_pieces_near(task, source, tile, refined_across, [&](const Piece* pieces, PieceSet set) {
        add_feet(source.distributions, pieces, set, {centre.x, centre.y}, size, whole);
    });
    if (__any_sync(whole_warp, whole.needs_refining) == 0) return whole.density;

    const int side = sub_cells_at(centre, source.distributions, size);
    const int count = whole.needs_refining ? side * side : 0;
    Sample parts;
    for_pieces_near(task, source, tile, 0, [&](const Piece* pieces, PieceSet set) {
        for (int index = 0; index < count; ++index) {
            add_feet(source.distributions, pieces, set, sub_cell(index, side, centre, size), size,
                     parts);
        }
    });
    return count > 0 ? parts.density / count : whole.density;
}

__device__ double mean_around(const DepositTask& task, const Source& source, Cell singular) {
    const Window around = Window::of(singular).grown(1);
    const Cell cell = own_cell({around.col, around.row});
    const double density = density_in_tile(task, source, {around.col, around.row});
    return warp_sum(around.contains(cell) && cell != singular ? density : 0) / 8;
}

}  // namespace

extern "C" __global__ void __launch_bounds__(warps* warp_size, 4)
    deposit_tiles(const DepositTask task, const Tiling tiles, int first_block) {
    const int tile_index =
        (first_block + static_cast<int>(blockIdx.x)) * warps + static_cast<int>(threadIdx.y);
    if (tile_index >= tiles.size()) return;
    const Window tile = tiles[tile_index];
    const Cell cell = own_cell({tile.col, tile.row});

    for (std::size_t index = 0; index < task.sources.size(); ++index) {
        const Source& source = task.sources[index];
        double density = density_in_tile(task, source, {tile.col, tile.row});
        for (const Cell singular : source.singular_cells.of(task.singular_cells)) {
            if (!tile.contains(singular)) continue;
            const double mean = mean_around(task, source, singular);
            if (cell == singular) density = mean;
        }
        if (!tile.contains(cell)) density = 0;
        if (__any_sync(whole_warp, density > 0) == 0) continue;

        deposit(task, source, {task.planes.block.local(cell)}, density);
        const Share share =
            to_share(warp_sum(task.counted.contains(cell) ? density : 0), task.cell_size);
        if (lane() == 0 && share > 0) atomicAdd(task.shares + index, share);
    }
}
static_assert(Kernel::is_type_of<deposit_tiles>);

}  // namespace terracast::kernels
