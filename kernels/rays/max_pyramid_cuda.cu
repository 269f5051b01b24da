#include "kernels/rays/max_pyramid_cuda.hpp"

namespace terracast::kernels {

/// Fills one pyramid level. It reduces down the columns first, so that loads coalesce, and then
/// along the row in shared memory.
extern "C" __global__ void __launch_bounds__(pyramid_threads)
    fill_level(GridView<const float> source, int level, GridView<float> out) {
    __shared__ std::array<float, pyramid_threads> column_tops;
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
static_assert(PyramidKernel::is_type_of<fill_level>);

}  // namespace terracast::kernels
