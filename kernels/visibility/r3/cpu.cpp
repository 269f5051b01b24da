#include <tbb/parallel_for.h>

#include "kernels/visibility/passes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/visibility/r3/cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/visibility/accumulators-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {
namespace {

// The lanes lie along a row and move down the patch, so each line is traced right
// after its neighbour.

template <Quantity quantity>
void answer_patch(const Scene& scene, const Terrain& terrain, const ViewshedGrids& grids,
                  Window patch) {
    Int blocker = 1;
    for (int col = patch.col; col < patch.end_col(); col += lane_count) {
        const int count = patch.end_col() - col;
        for (int row = patch.row; row < patch.end_row(); ++row) {
            const Cell cell{col, row};
            const Float height =
                exact_height<quantity, true>(scene, terrain, {counting_from(col), row}, blocker);
            if constexpr (quantity == Quantity::source_height) {
                store_first(count, height, &grids.source_height[cell]);
            } else {
                store_first(count, verdict_on(scene, height), &grids.verdicts[cell]);
            }
            if constexpr (quantity == Quantity::required_height) {
                store_first(count, height, &grids.required_height[cell]);
            }
        }
    }
}

template <Quantity quantity>
void accumulate_patch(const BatchedObserver& observer, const Terrain& terrain,
                      const Accumulators& accumulators, Window patch) {
    VisibilityAccumulator<true> accumulator(observer, accumulators);
    for (int col = patch.col; col < patch.end_col(); col += lane_count) {
        for (int row = patch.row; row < patch.end_row(); ++row) {
            accumulator.follow_lines<quantity>(terrain, {counting_from(col), row});
        }
    }
    accumulator.finish();
}

}  // namespace
}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels {

namespace {

Tiling patches_of(const Scene& scene) { return {scene.targets.local(scene.targets), 64, 64}; }

template <Quantity quantity>
void answer_all(const Scene& scene, const Terrain& terrain, const ViewshedGrids& grids,
                Progress& progress) {
    const Tiling patches = patches_of(scene);
    tbb::parallel_for(0, patches.size(), [&](int index) {
        HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(answer_patch<quantity>)(scene, terrain, grids,
                                                                  patches[index]);
        progress.advance(patches[index].size());
    });
}

template <Quantity quantity>
void accumulate_all(const ObserverBatch& batch, const Terrain& terrain,
                    const Accumulators& accumulators, Progress& progress) {
    const int each = batch.most([](const Scene& scene) { return patches_of(scene).size(); });
    tbb::parallel_for(0, batch.size() * each, [&](int index) {
        const BatchedObserver& observer = batch.observers[index / each];
        const Window patch = patches_of(observer.scene)[index % each];
        HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(accumulate_patch<quantity>)(observer, terrain,
                                                                      accumulators, patch);
        progress.advance(patch.size());
    });
}

}  // namespace

void r3_on_cpu(const Scene& scene, const Terrain& terrain, Quantity quantity,
               const ViewshedGrids& grids, Progress& progress) {
    with_quantity(quantity,
                  [&](auto asked) { answer_all<asked.value>(scene, terrain, grids, progress); });
}

void r3_batch_on_cpu(const ObserverBatch& batch, const Terrain& terrain, Quantity quantity,
                     const Accumulators& accumulators, Progress& progress) {
    with_quantity(quantity, [&](auto asked) {
        accumulate_all<asked.value>(batch, terrain, accumulators, progress);
    });
}

}  // namespace terracast::kernels
#endif
