// The CUDA implementation of fill_on(): batched launches over patches of cells.
#pragma once

#include "kernels/core/fill.hpp"
#include "kernels/core/lanes-inl.hpp"
#include "kernels/core/launch_queue.cuh"

namespace terracast::kernels {

/// The cells that one thread block computes. Each warp takes 8 x 4 cells, whose rays stay close
/// together and so skip the same terrain.
struct FillPatch {
    static constexpr int warp_cols = 8;
    static constexpr int warp_rows = 4;
    static constexpr int warps = 4;
    static constexpr int cols = warps * warp_cols;
    static constexpr int rows = warp_rows;
    static constexpr int cells = cols * rows;

    /// Cuts a window into patches. A list, which is a single row, has patches of one row.
    static constexpr Tiling over(Window window) {
        return window.rows == 1 ? Tiling{window, cells, 1} : Tiling{window, cols, rows};
    }
};

template <class Task>
__global__ void __launch_bounds__(FillPatch::cells, 8)
    fill_patches(const Task task, Window cells, int first_patch) {
    // Rays along the grid's edge are the slowest, so the last row goes first, and holds up nothing.
    const Tiling patches = FillPatch::over(cells);
    const int index = first_patch + static_cast<int>(blockIdx.x) - patches.per_row();
    const Window patch = patches[index < 0 ? index + patches.size() : index];
    const int warp = static_cast<int>(threadIdx.z);
    const Cell lane{static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y)};
    const Cell cell =
        cells.rows == 1
            ? Cell{patch.col + (warp * FillPatch::warp_rows + lane.row) * FillPatch::warp_cols +
                       lane.col,
                   patch.row}
            : Cell{patch.col + warp * FillPatch::warp_cols + lane.col, patch.row + lane.row};
    if (patch.contains(cell)) evaluate(task, on_cuda::Strip{cell});
}

template <class Task>
void fill_on_cuda(const Task& task, const Fill& fill, Progress& progress) {
    // Keeps a launch under half a second on the oldest GPUs, even if no step can be skipped.
    const std::int64_t steps_per_launch = 2'000'000'000LL * cuda::multiprocessors();
    const int patches = FillPatch::over(fill.cells).size();
    const auto batch = static_cast<int>(std::clamp<std::int64_t>(
        steps_per_launch / (FillPatch::cells * fill.steps_per_cell), 1, patches));

    cuda::LaunchQueue queue(progress);
    queue.submit_in_batches(patches, batch, fill.cells.size() * fill.units_per_cell,
                            [&](int first, int count, cudaStream_t stream) {
                                const dim3 block(FillPatch::warp_cols, FillPatch::warp_rows,
                                                 FillPatch::warps);
                                fill_patches<<<count, block, 0, stream>>>(task, fill.cells, first);
                            });
    queue.finish();
}

}  // namespace terracast::kernels
