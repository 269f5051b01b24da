#include "kernels/core/edges.hpp"
#include "kernels/rules/cuda.hpp"

namespace terracast::kernels::rules {

extern "C" __global__ void fill_doubles(std::span<double> values, double value) {
    const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (index < values.size()) values[index] = value;
}
static_assert(FillKernel::is_type_of<fill_doubles>);

extern "C" __global__ void wrap_plane(double* plane, PlaneShape shape, bool rows_and_layers_too) {
    const Window cells = shape.cells;
    const int rows = shape.held().rows;
    const int row = static_cast<int>(blockIdx.x) % rows - shape.halo.row;
    const int layer = static_cast<int>(blockIdx.x) / rows - shape.halo.layer;
    const int from_row = stand_in(row, cells.rows, Edge::wrap);
    const int from_layer = stand_in(layer, shape.layers, Edge::wrap);
    const bool is_beyond = from_row != row || from_layer != layer;
    if (is_beyond && !rows_and_layers_too) return;

    const double* const from =
        plane + shape.index_of({cells.col, cells.row + from_row}, from_layer);
    double* const to = plane + shape.index_of({cells.col, cells.row + row}, layer);
    const int skipped = is_beyond ? 0 : cells.cols;
    for (int index = static_cast<int>(threadIdx.x); index < shape.held().cols - skipped;
         index += static_cast<int>(blockDim.x)) {
        const int col = index - shape.halo.col + (index < shape.halo.col ? 0 : skipped);
        to[col] = from[stand_in(col, cells.cols, Edge::wrap)];
    }
}
static_assert(WrapKernel::is_type_of<wrap_plane>);

extern "C" __global__ void sum_patches(SumTask task) {
    __shared__ std::array<std::array<double, sum_lanes>, patch_rows> sums;
    const int patch = task.patches.first + static_cast<int>(blockIdx.x);
    if (task.changes[patch] != task.time) return;
    const Window cells = Tiling{task.shape.cells, patch_cols, patch_rows}[patch];
    const int lane = static_cast<int>(threadIdx.x);
    const int row = static_cast<int>(threadIdx.y);
    const int count = row < cells.rows ? cells.cols : 0;
    const int in_lanes = count - count % sum_lanes;

    for (int index = 0; index < task.totals; ++index) {
        double total = 0;
        for (int layer = 0; layer < task.shape.layers; ++layer) {
            const double* const values = task.planes + index * task.shape.size() +
                                         task.shape.index_of({cells.col, cells.row + row}, layer);
            double sum = 0;
            for (int col = lane; col < in_lanes; col += sum_lanes) sum += known(values[col]);
            for (int col = in_lanes; col < count && lane == 0; ++col) sum += known(values[col]);
            sums[row][lane] = sum;
            __syncthreads();
            for (int each = 0; each < cells.rows && lane + row == 0; ++each) {
                double of_row = 0;
                for (const double part : sums[each]) of_row += part;
                total += of_row;
            }
            __syncthreads();
        }
        if (lane + row == 0) task.by_patch[std::ptrdiff_t{patch} * task.totals + index] = total;
    }
}

extern "C" __global__ void sum_rows(SumTask task) {
    const Tiling patches{task.shape.cells, patch_cols, patch_rows};
    const int result = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int first = result / task.totals * patches.per_row();
    if (first >= patches.size()) return;
    double total = 0;
    for (int patch = first; patch < first + patches.per_row() && task.patches.contains(first);
         ++patch) {
        total += task.by_patch[std::ptrdiff_t{patch} * task.totals + result % task.totals];
    }
    task.by_row[result] = total;
}
static_assert(SumKernel::is_type_of<sum_patches> && SumKernel::is_type_of<sum_rows>);

}  // namespace terracast::kernels::rules
