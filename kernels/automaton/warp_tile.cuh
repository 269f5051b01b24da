// A warp's work on one tile of an automaton.
//
// Passing the transient substates through global memory would take most of a step. So the warp
// computes them in shared memory, for its tile and for the halo that the tile reads.
#pragma once

#include "kernels/automaton/cell_view-inl.hpp"

namespace terracast::kernels {

inline constexpr int tile_size = tile_cols * tile_rows;

/// One warp's transient substates for a tile and its halo. It lives in shared memory.
template <class Model>
class WarpTile {
public:
    /// Applies a process that makes changes to a tile, and returns the changed cells. The whole
    /// warp must call it.
    template <class Process>
    __device__ TileCells apply_process(const Lattice& lattice, const Model& model, TileOfRun of,
                                       int step) {
        const int lane = static_cast<int>(threadIdx.x) % tile_size;
        const auto here = [&](Cell in_tile) {
            const Cell cell{of.tile.col * tile_cols + in_tile.col,
                            of.tile.row * tile_rows + in_tile.row};
            on_cuda::CellView<Model> result(lattice, of.run, cell, step);
            result.keep_transients_in(
                {values_.data() + (in_tile.row + halo) * cols + in_tile.col + halo, cells, cols});
            return result;
        };
        if constexpr (Model::transient > 0 && !std::is_same_v<Process, Start>) {
            using First = std::tuple_element_t<0, typename Model::Processes>;
#pragma unroll 1
            for (int index = lane; index < cells; index += tile_size) {
                here({index % cols - halo, index / cols - halo})
                    .template apply_process<First>(model);
            }
            __syncwarp();
        }
        const bool changes =
            here({lane % tile_cols, lane / tile_cols}).template apply_process<Process>(model);
        __syncwarp();
        return __ballot_sync(~0U, changes);
    }

private:
    static constexpr int halo = radius_of<Model>;
    static constexpr int cols = tile_cols + 2 * halo;
    static constexpr int cells = cols * (tile_rows + 2 * halo);

    std::array<double, std::max(Model::transient* cells, 1)> values_;
};

}  // namespace terracast::kernels
