#include "kernels/viewshed/launches.cuh"
#include "kernels/viewshed/r2-inl.hpp"

#ifndef RL
#define RL 128
#endif
namespace terracast::kernels {

namespace {

// A block follows one bundle, a thread to a line. Heights and results pass through tiles in shared
// memory, so that the octants whose lines lie down a column read and write whole rows too.
constexpr int lines = RL;
constexpr int warp_size = 32;
constexpr int warps = lines / warp_size;
constexpr int tile_steps = Bundle::tile_steps;
constexpr int tile_width = Bundle::tile_width(lines);
static_assert(tile_steps == warp_size, "a warp reads the steps of one grid row");
static_assert(tile_width % 2 == 1, "an odd width puts a tile's column in 32 different banks");

/// Steps in one launch: under a second on the oldest cards.
constexpr std::int64_t steps_per_launch = 2'000'000'000;

struct Tile {
    float surface[tile_steps][tile_width];
    float heights[tile_steps][tile_width];
    Span targets[tile_steps];
};

struct TileRow {
    const float* first_cell;
    int first_offset;

    __device__ float operator()(int offset, int shift) const {
        return first_cell[offset - first_offset + shift];
    }
};

struct GridRow {
    GridView<const float> grid;
    Cell observer;
    Octant octant;
    int step;

    __device__ float operator()(int offset, int shift) const {
        const Cell cell = octant.cell(observer, step, offset + shift);
        return grid.window().contains(cell) ? __ldg(&grid[cell]) : nodata;
    }
};

/// Calls `visit(row, col)` for the first `width` columns of a tile, with each warp's threads side
/// by side in a row of the grid.
template <class Visit>
__device__ void for_each_cell(Octant octant, int width, Visit visit) {
    const int lane = static_cast<int>(threadIdx.x) % warp_size;
    const int warp = static_cast<int>(threadIdx.x) / warp_size;
    constexpr int batch = warp_size / warps;
    for (int first = 0; first < width; first += warp_size) {
#pragma unroll
        for (int i = warp * batch; i < (warp + 1) * batch; ++i) {
            const int col = first + (octant.steps_along_row() ? i : lane);
            if (col < width) visit(octant.steps_along_row() ? lane : i, col);
        }
    }
}

template <bool screened>
__global__ void __launch_bounds__(lines, 512 / lines)
    sweep_bundles(Scene scene, ViewshedGrids grids, int first_bundle) {
    __shared__ Tile tile;
    const int thread = static_cast<int>(threadIdx.x);
    const Bundle bundle(scene, lines, first_bundle + static_cast<int>(blockIdx.x));
    const Octant octant = bundle.octant();
    const bool has_line = thread < bundle.lines().size();
    on_cuda::RadialLine line(scene, octant, bundle.lines().first + thread);

    for (int first_step = 0; !bundle.ends_before(first_step); first_step += tile_steps) {
        const Span offsets = bundle.tile_offsets(first_step);
        const auto surface_row = [&](int row) { return TileRow{tile.surface[row], offsets.first}; };
        const auto ground_row = [&](int row) {
            if constexpr (screened) {
                return GridRow{scene.ground, scene.observer, octant, first_step + row};
            } else {
                return surface_row(row);
            }
        };

        for_each_cell(octant, offsets.size(), [&](int row, int col) {
            const GridRow surface{scene.surface, scene.observer, octant, first_step + row};
            tile.surface[row][col] = surface(offsets.first, col);
        });
        if (thread < tile_steps) tile.targets[thread] = bundle.targets_at(first_step + thread);
        __syncthreads();

#pragma unroll 8
        for (int row = first_step == 0 ? 1 : 0; row < tile_steps; ++row) {
            const auto step = static_cast<float>(first_step + row);
            line.advance();
            const float height = line.cross<screened>(scene, step, surface_row(row), ground_row(row));
            if (has_line && line.owns_nearest(step)) {
                tile.heights[row][line.nearest() - offsets.first] = height;
            }
        }
        __syncthreads();

        for_each_cell(octant, offsets.size(), [&](int row, int col) {
            const int step = first_step + row;
            const int offset = offsets.first + col;
            if (!tile.targets[row].contains(offset)) return;
            const float height = on_cuda::if_in_view(
                scene, on_cuda::cells_from_observer(octant, step, offset),
                ground_row(row)(offset, 0), step > 0 ? tile.heights[row][col] : 0.0F);
            const Cell cell = scene.targets.local(octant.cell(scene.observer, step, offset));
            grids.verdicts[cell] = static_cast<std::uint8_t>(on_cuda::verdict_on(scene, height));
            if (grids.required_height) grids.required_height[cell] = height;
        });
        __syncthreads();
    }
}

}  // namespace

void launch_r2(const Scene& scene, const ViewshedGrids& grids, cuda::LaunchQueue& queue) {
    const auto kernel = scene.screened() ? sweep_bundles<true> : sweep_bundles<false>;
    const auto batch = static_cast<int>(steps_per_launch / (std::int64_t{lines} * scene.reach));
    queue.submit_in_batches(Bundle::count(scene, lines), batch, scene.targets.size(),
                            [&](int first, int count, cudaStream_t stream) {
                                kernel<<<count, lines, 0, stream>>>(scene, grids, first);
                            });
}

}  // namespace terracast::kernels
