#include <functional>

#include "kernels/core/launch_queue.cuh"
#include "kernels/visibility/accumulators-inl.hpp"
#include "kernels/visibility/shared_observer.cuh"

namespace terracast::kernels {

namespace {

// A warp takes 8 x 4 cells, whose lines stay close and so skip the same stretches. It moves down
// its block's patch, so that each line is traced right after a nearby one.
constexpr int warp_cols = 8;
constexpr int warp_rows = 4;
constexpr int warps = 4;
constexpr int threads = warps * warp_cols * warp_rows;
constexpr int patch_cols = warps * warp_cols;
constexpr int patch_rows = 16 * warp_rows;

/// Steps in one launch if nothing can be skipped: under a second on the oldest GPUs.
constexpr std::int64_t steps_per_launch = 16'000'000'000;

constexpr Tiling patches_of(const Scene& scene) {
    return {scene.targets.local(scene.targets), patch_cols, patch_rows};
}

/// Calls `visit` for this thread's targets in patch `index`, which may lie past the last patch.
template <class Visit>
__device__ void for_each_target(const Scene& scene, int index, Visit visit) {
    const Window patch = patches_of(scene)[index];
    const int col = patch.col + static_cast<int>(threadIdx.z * warp_cols + threadIdx.x);
    if (col >= patch.end_col()) return;
    for (int row = patch.row + static_cast<int>(threadIdx.y); row < patch.end_row();
         row += warp_rows) {
        visit(Cell{col, row});
    }
}

/// Most scenes have neither long lines nor walls of screening. The kernels that are not `general`
/// leave out the code for both, which costs registers even where it does not run.
bool needs_general_kernel(const Scene& scene, const Terrain& terrain) {
    return scene.projection || terrain.bare_ground != nullptr;
}

template <Quantity quantity, bool general>
__global__ void __launch_bounds__(threads, 8)
    compute_patches(Scene scene, Terrain terrain, ViewshedGrids grids, int first_patch) {
    if constexpr (!general) terrain.bare_ground = nullptr;
    int blocker = 1;
    for_each_target(scene, first_patch + static_cast<int>(blockIdx.x), [&](Cell cell) {
        const float height =
            on_cuda::exact_height<quantity, general>(scene, terrain, {cell.col, cell.row}, blocker);
        if constexpr (quantity == Quantity::source_height) {
            grids.source_height[cell] = height;
        } else {
            grids.verdicts[cell] = static_cast<std::uint8_t>(on_cuda::verdict_on(scene, height));
        }
        if constexpr (quantity == Quantity::required_height) grids.required_height[cell] = height;
    });
}

template <Quantity quantity, bool general>
__global__ void __launch_bounds__(threads, 8)
    accumulate_patches(const BatchedObserver* observers, int patches_each, Terrain terrain,
                       Accumulators accumulators, int first_patch) {
    if constexpr (!general) terrain.bare_ground = nullptr;
    const int patch = first_patch + static_cast<int>(blockIdx.x);
    const BatchedObserver& observer = shared_copy_of(observers[patch / patches_each]);
    on_cuda::VisibilityAccumulator<general> accumulator(observer, accumulators);
    for_each_target(observer.scene, patch % patches_each, [&](Cell cell) {
        accumulator.template follow_lines<quantity>(terrain, {cell.col, cell.row});
    });
    accumulator.finish();
}

/// Launches `kernel` over all patches in batches, passing `arguments` and then the index of the
/// batch's first patch.
template <class Kernel, class... Arguments>
void launch_patches(Kernel kernel, int patches, int reach, std::int64_t targets, Progress& progress,
                    const Arguments&... arguments) {
    const std::int64_t steps_per_patch = std::int64_t{patch_cols} * patch_rows * reach;
    const auto batch =
        static_cast<int>(std::max<std::int64_t>(1, steps_per_launch / steps_per_patch));
    cuda::LaunchQueue queue(progress);
    queue.submit_in_batches(
        patches, batch, targets, [&](int first, int count, cudaStream_t stream) {
            kernel<<<count, dim3(warp_cols, warp_rows, warps), 0, stream>>>(arguments..., first);
        });
    queue.finish();
}

}  // namespace

void r3_on_cuda(const Scene& scene, const Terrain& terrain, Quantity quantity,
                const ViewshedGrids& grids, Progress& progress) {
    const auto kernel = with_quantity(quantity, [&](auto asked) {
        return needs_general_kernel(scene, terrain) ? &compute_patches<asked.value, true>
                                                    : &compute_patches<asked.value, false>;
    });
    launch_patches(kernel, patches_of(scene).size(), scene.reach, scene.targets.size(), progress,
                   scene, terrain, grids);
}

void r3_batch_on_cuda(const ObserverBatch& batch, const Terrain& terrain, Quantity quantity,
                      const Accumulators& accumulators, Progress& progress) {
    const int each = batch.most([](const Scene& scene) { return patches_of(scene).size(); });
    const auto kernel = with_quantity(quantity, [&](auto asked) {
        return needs_general_kernel(batch.observers.front().scene, terrain)
                   ? &accumulate_patches<asked.value, true>
                   : &accumulate_patches<asked.value, false>;
    });
    launch_patches(kernel, batch.size() * each, batch.most(std::mem_fn(&Scene::reach)),
                   batch.targets(), progress, batch.on_device, each, terrain, accumulators);
}

}  // namespace terracast::kernels
