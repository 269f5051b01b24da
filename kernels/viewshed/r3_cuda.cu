#include "kernels/viewshed/launches.cuh"
#include "kernels/viewshed/r3-inl.hpp"

namespace terracast::kernels {

namespace {

// A warp takes 8 x 4 cells, whose lines stay close and so skip the same stretches. It moves down
// its block's patch, so that each line follows on a neighbour's.
constexpr int warp_cols = 8;
constexpr int warp_rows = 4;
constexpr int warps = 4;
constexpr int threads = warps * warp_cols * warp_rows;
constexpr int patch_cols = warps * warp_cols;
constexpr int patch_rows = 16 * warp_rows;

/// Steps in one launch if nothing can be skipped: under a second on the oldest cards.
constexpr std::int64_t steps_per_launch = 16'000'000'000;

template <Question question>
__global__ void __launch_bounds__(threads, 8)
    answer_patches(Scene scene, Terrain terrain, ViewshedGrids grids, int first_patch) {
    const int patch = first_patch + static_cast<int>(blockIdx.x);
    const int patches_per_row = divide_up(scene.targets.cols, patch_cols);
    const int col = patch % patches_per_row * patch_cols +
                    static_cast<int>(threadIdx.z * warp_cols + threadIdx.x);
    const int first_row = patch / patches_per_row * patch_rows;
    const int end_row = min(first_row + patch_rows, scene.targets.rows);
    if (col >= scene.targets.cols) return;

    int blocker = 1;
    for (int row = first_row + static_cast<int>(threadIdx.y); row < end_row; row += warp_rows) {
        const float height = on_cuda::exact_height<question>(scene, terrain, {col, row}, blocker);
        const Cell cell{col, row};
        if constexpr (question == Question::source_height) {
            grids.source_height[cell] = height;
        } else {
            grids.verdicts[cell] = static_cast<std::uint8_t>(on_cuda::verdict_on(scene, height));
        }
        if constexpr (question == Question::required_height) grids.required_height[cell] = height;
    }
}

auto kernel_for(Question question) {
    if (question == Question::verdict) return answer_patches<Question::verdict>;
    if (question == Question::required_height) return answer_patches<Question::required_height>;
    return answer_patches<Question::source_height>;
}

}  // namespace

void launch_r3(const Scene& scene, const Terrain& terrain, Question question,
               const ViewshedGrids& grids, cuda::LaunchQueue& queue) {
    const int patches =
        divide_up(scene.targets.cols, patch_cols) * divide_up(scene.targets.rows, patch_rows);
    const std::int64_t steps_per_patch = std::int64_t{patch_cols} * patch_rows * scene.reach;
    const auto batch =
        static_cast<int>(std::max<std::int64_t>(1, steps_per_launch / steps_per_patch));
    queue.submit_in_batches(
        patches, batch, scene.targets.size(), [&](int first, int count, cudaStream_t stream) {
            kernel_for(question)<<<count, dim3(warp_cols, warp_rows, warps), 0, stream>>>(
                scene, terrain, grids, first);
        });
}

}  // namespace terracast::kernels
