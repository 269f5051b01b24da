#include "kernels/visibility/accumulators-inl.hpp"
#include "kernels/visibility/r3/cuda.hpp"
#include "kernels/visibility/shared_observer.cuh"

namespace terracast::kernels {

namespace {

using namespace r3_cuda;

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

template <Quantity quantity, bool general>
__device__ __forceinline__ void compute_patches(const Scene& scene, Terrain& terrain,
                                                const ViewshedGrids& grids, int first_patch) {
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
__device__ __forceinline__ void accumulate_patches(const BatchedObserver* observers,
                                                   int patches_each, Terrain& terrain,
                                                   const Accumulators& accumulators,
                                                   int first_patch) {
    if constexpr (!general) terrain.bare_ground = nullptr;
    const int patch = first_patch + static_cast<int>(blockIdx.x);
    const BatchedObserver& observer = shared_copy_of(observers[patch / patches_each]);
    on_cuda::VisibilityAccumulator<general> accumulator(observer, accumulators);
    for_each_target(observer.scene, patch % patches_each, [&](Cell cell) {
        accumulator.template follow_lines<quantity>(terrain, {cell.col, cell.row});
    });
    accumulator.finish();
}

}  // namespace

#define TERRACAST_R3_KERNELS(quantity, general)                                                   \
    extern "C" __global__ void __launch_bounds__(threads, 8) compute_patches_##quantity##general( \
        Scene scene, Terrain terrain, ViewshedGrids grids, int first) {                           \
        compute_patches<Quantity{quantity}, (general) != 0>(scene, terrain, grids, first);        \
    }                                                                                             \
    extern "C" __global__ void __launch_bounds__(threads, 8)                                      \
        accumulate_patches_##quantity##general(const BatchedObserver* observers, int each,        \
                                               Terrain terrain, Accumulators accumulators,        \
                                               int first) {                                       \
        accumulate_patches<Quantity{quantity}, (general) != 0>(observers, each, terrain,          \
                                                               accumulators, first);              \
    }

TERRACAST_R3_KERNELS(0, 0)
TERRACAST_R3_KERNELS(0, 1)
TERRACAST_R3_KERNELS(1, 0)
TERRACAST_R3_KERNELS(1, 1)
TERRACAST_R3_KERNELS(2, 0)
TERRACAST_R3_KERNELS(2, 1)
static_assert(ComputeKernel::is_type_of<compute_patches_00>);
static_assert(AccumulateKernel::is_type_of<accumulate_patches_00>);

}  // namespace terracast::kernels
