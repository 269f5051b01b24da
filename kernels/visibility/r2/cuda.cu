#include <cuda_pipeline_primitives.h>

#include <array>

#include "kernels/visibility/accumulators-inl.hpp"
#include "kernels/visibility/r2/cuda.hpp"
#include "kernels/visibility/r2/r2-inl.hpp"
#include "kernels/visibility/shared_observer.cuh"

namespace terracast::kernels {

namespace {

using namespace r2_cuda;

// Heights and results pass through tiles in shared memory, so that the octants whose lines lie down
// a column read and write whole rows too.
constexpr int warp_size = 32;
constexpr int warps = threads / warp_size;
constexpr int tile_steps = Bundle::tile_steps;
constexpr int tile_width = Bundle::tile_width(lines);
static_assert(tile_steps == warp_size, "a warp reads the steps of one grid row");
static_assert(tile_width % 2 == 1, "an odd width puts a tile's column in 32 different banks");

/// A tile's offsets, targets and steps. They need slow integer divisions, so one warp computes them
/// for the block.
struct TilePlace {
    bool is_past_the_end;
    Span offsets;
    std::array<Span, tile_steps> targets;
    std::array<on_cuda::Step, tile_steps> steps;

    /// Fills in one row. Each row is done by a different thread.
    __device__ void find(const Bundle& bundle, int first_step, int row) {
        targets[row] = bundle.targets_at(first_step + row);
        steps[row] = on_cuda::Step::number(first_step + row);
        if (row > 0) return;
        is_past_the_end = bundle.ends_before(first_step);
        offsets = bundle.tile_offsets(first_step);
    }
};

struct Tile {
    using Row = std::array<float, tile_width>;

    std::array<Row, tile_steps> surface;
    std::array<Row, tile_steps> heights;
    std::array<TilePlace, 2> places;  ///< Double buffer, for this tile and the next.
};

struct TileRow {
    const float* first_cell;
    int first_offset;

    __device__ float operator()(int offset, int shift) const {
        return first_cell[offset - first_offset + shift];
    }
};

struct GridRow {
    const OctantView<const float>& grid;
    int step;

    __device__ float operator()(int offset, int shift) const {
        return grid.contains(step, offset + shift) ? grid(step, offset + shift) : nodata;
    }
};

/// Calls `visit(row, offset)` for the cells of a tile that lie in `span_of(row)`, with each warp's
/// threads side by side in a row of the grid.
template <class SpanOf, class Visit>
__device__ void for_each_cell(Octant octant, int least_offset, SpanOf span_of, Visit visit) {
    const int lane = static_cast<int>(threadIdx.x) % warp_size;
    const int warp = static_cast<int>(threadIdx.x) / warp_size;
    if (octant.steps_along_row()) {
        const Span span = span_of(lane);
#pragma unroll 2
        for (int offset = least_offset + warp; offset < span.end; offset += warps) {
            if (offset >= span.first) visit(lane, offset);
        }
    } else {
        for (int row = warp; row < tile_steps; row += warps) {
            const Span span = span_of(row);
#pragma unroll 1
            for (int offset = span.first + lane; offset < span.end; offset += warp_size) {
                visit(row, offset);
            }
        }
    }
}

/// Starts copying a tile to shared memory. There are too few lines to hide a load's latency behind
/// other warps, so all the loads are issued at once.
__device__ void read_tile(const OctantView<const float>& surface, Octant octant, int first_step,
                          Span offsets, Tile& tile) {
    const Span inside = overlap(offsets, surface.offsets);
    const auto on_grid = [&](int row) {
        return surface.steps.contains(first_step + row) ? inside : Span{0, 0};
    };
    for_each_cell(octant, offsets.first, on_grid, [&](int row, int offset) {
        __pipeline_memcpy_async(&tile.surface[row][offset - offsets.first],
                                &surface(first_step + row, offset), sizeof(float));
    });
    if (on_grid(0).size() < offsets.size() || on_grid(tile_steps - 1).size() < offsets.size()) {
        for_each_cell(
            octant, offsets.first, [&](int) { return offsets; },
            [&](int row, int offset) {
                if (!on_grid(row).contains(offset)) {
                    tile.surface[row][offset - offsets.first] = nodata;
                }
            });
    }
    __pipeline_commit();
}

/// Calls `take(step, offset, height)` for each of the bundle's targets.
template <bool screened, bool long_lines, class Take>
__device__ void sweep(const Scene& scene, const Bundle& bundle, Take take) {
    __shared__ Tile tile;
    const int thread = static_cast<int>(threadIdx.x);
    const Octant octant = bundle.octant();
    const OctantView surface(scene.surface, scene, octant);
    const OctantView ground(scene.ground, scene, octant);
    const bool has_line = thread < bundle.lines().size();
    on_cuda::RadialLine line(scene, octant, bundle.lines().first + thread);

    const auto place_of = [&](int step) -> TilePlace& {
        return tile.places[step / tile_steps % 2];
    };
    const auto find_place = [&](int step) {
        if (const int row = thread - lines; row >= 0 && row < tile_steps) {
            place_of(step).find(bundle, step, row);
        }
    };
    find_place(0);
    if (thread < tile_width) tile.heights[0][thread] = 0;  // For the observer's cell.
    __syncthreads();

    for (int first_step = 0; !place_of(first_step).is_past_the_end; first_step += tile_steps) {
        const TilePlace& place = place_of(first_step);
        const Span offsets = place.offsets;
        const auto surface_row = [&](int row) {
            return TileRow{tile.surface[row].data(), offsets.first};
        };
        const auto ground_row = [&](int row) {
            if constexpr (screened) {
                return GridRow{ground, first_step + row};
            } else {
                return surface_row(row);
            }
        };

        read_tile(surface, octant, first_step, offsets, tile);
        __pipeline_wait_prior(0);
        __syncthreads();

        find_place(first_step + tile_steps);
        if (has_line) {
#pragma unroll 8
            for (int row = first_step == 0 ? 1 : 0; row < tile_steps; ++row) {
                const on_cuda::Step step = place.steps[row];
                line.advance();
                const float height =
                    line.cross<screened>(scene, step, surface_row(row), ground_row(row));
                const int inner = line.inner_cell() - offsets.first;
                if (line.owns_inner(step)) tile.heights[row][inner] = height;
                if (line.owns_outer(step)) tile.heights[row][inner + 1] = height;
            }
        }
        __syncthreads();

        for_each_cell(
            octant, offsets.first, [&](int row) { return place.targets[row]; },
            [&](int row, int offset) {
                const int step = first_step + row;
                const float height = on_cuda::if_in_view<long_lines>(
                    scene, on_cuda::cell_in_octant(scene, octant, step, offset),
                    ground_row(row)(offset, 0), surface_row(row)(offset, 0),
                    tile.heights[row][offset - offsets.first]);
                take(step, offset, height);
            });
        __syncthreads();
    }
}

template <bool screened, bool long_lines>
__device__ __forceinline__ void sweep_bundles(const Scene& scene, const ViewshedGrids& grids,
                                              int first_bundle) {
    const Bundle bundle(scene, lines, first_bundle + static_cast<int>(blockIdx.x));
    const Octant octant = bundle.octant();
    const OctantView verdicts(grids.verdicts, scene.targets.local(scene.observer), octant);
    const OctantView heights(grids.required_height, scene.targets.local(scene.observer), octant);
    sweep<screened, long_lines>(scene, bundle, [&](int step, int offset, float height) {
        verdicts(step, offset) = static_cast<std::uint8_t>(on_cuda::verdict_on(scene, height));
        if (grids.required_height) heights(step, offset) = height;
    });
}

template <bool screened, bool long_lines>
__device__ __forceinline__ void accumulate_bundles(const BatchedObserver* observers,
                                                   int bundles_each,
                                                   const Accumulators& accumulators,
                                                   int first_bundle) {
    const int index = first_bundle + static_cast<int>(blockIdx.x);
    const BatchedObserver& observer = shared_copy_of(observers[index / bundles_each]);
    const Scene scene = observer.scene;  // A local copy cannot alias the shared tile.
    if (index % bundles_each >= Bundle::count(scene, lines)) return;
    const Bundle bundle(scene, lines, index % bundles_each);
    on_cuda::VisibilityAccumulator<long_lines> accumulator(observer, accumulators);
    sweep<screened, long_lines>(scene, bundle, [&](int step, int offset, float height) {
        accumulator.take(on_cuda::cell_in_octant(scene, bundle.octant(), step, offset), height);
    });
    accumulator.finish();
}

}  // namespace

#define TERRACAST_R2_KERNELS(screened, long_lines)                                            \
    extern "C" __global__ void __launch_bounds__(threads, 4)                                  \
        sweep_bundles_##screened##long_lines(Scene scene, ViewshedGrids grids, int first) {   \
        sweep_bundles<(screened) != 0, (long_lines) != 0>(scene, grids, first);               \
    }                                                                                         \
    extern "C" __global__ void __launch_bounds__(threads, 4)                                  \
        accumulate_bundles_##screened##long_lines(const BatchedObserver* observers, int each, \
                                                  Accumulators accumulators, int first) {     \
        accumulate_bundles<(screened) != 0, (long_lines) != 0>(observers, each, accumulators, \
                                                               first);                        \
    }

TERRACAST_R2_KERNELS(0, 0)
TERRACAST_R2_KERNELS(0, 1)
TERRACAST_R2_KERNELS(1, 0)
TERRACAST_R2_KERNELS(1, 1)
static_assert(SweepKernel::is_type_of<sweep_bundles_00>);
static_assert(AccumulateKernel::is_type_of<accumulate_bundles_00>);

}  // namespace terracast::kernels
