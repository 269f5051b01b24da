#include "kernels/core/cuda.cuh"
#include "kernels/rays/max_pyramid.hpp"

namespace terracast::kernels {

namespace {

constexpr int threads = 128;

/// Returns how many pyramid blocks of a row one thread block covers, at one source
/// column per thread.
constexpr int blocks_per_group(int level) {
    return (threads - 2 * widening(level) - own_entries(level)) / blocks_per_parent + 1;
}

/// Fills one pyramid level. It reduces down the columns first, so that loads coalesce, and then
/// along the row in shared memory.
__global__ void __launch_bounds__(threads)
    fill_level(GridView<const float> source, int level, GridView<float> out) {
    __shared__ std::array<float, threads> column_tops;
    const int thread = static_cast<int>(threadIdx.x);
    const int groups_per_row = divide_up(out.cols, blocks_per_group(level));
    const int group = static_cast<int>(blockIdx.x);
    const Cell first{group % groups_per_row * blocks_per_group(level), group / groups_per_row};
    const Window corner = source_of_block(first, level, source.window());

    float top = -infinity;
    if (corner.col + thread < source.cols) {
#pragma unroll 12
        for (int row = corner.row; row < corner.end_row(); ++row) {
            top = fmaxf(top, source[{corner.col + thread, row}]);
        }
    }
    column_tops[thread] = top;
    __syncthreads();

    const Cell block{first.col + thread, first.row};
    if (thread >= blocks_per_group(level) || block.col >= out.cols) return;
    const Window own = source_of_block(block, level, source.window());
    top = -infinity;
    for (int col = own.col; col < own.end_col(); ++col) {
        top = fmaxf(top, column_tops[col - corner.col]);
    }
    out[block] = top;
}

}  // namespace

void build_pyramid_on_cuda(GridView<const float> heights, const PyramidLevels& levels) {
    const cuda::Stream stream;
    for (int level = 0; level < pyramid_levels; ++level) {
        const GridView<const float> source = level == 0 ? heights : levels[level - 1];
        const GridView<float> out = levels[level];
        const int groups = divide_up(out.cols, blocks_per_group(level)) * out.rows;
        fill_level<<<groups, threads, 0, stream>>>(source, level, out);
        cuda::check_launch();
    }
    stream.wait();
}

}  // namespace terracast::kernels
