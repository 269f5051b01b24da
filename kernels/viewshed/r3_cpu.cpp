#include <tbb/parallel_for.h>

#include "kernels/viewshed/cpu.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/viewshed/r3_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/viewshed/r3-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {
namespace {

/// The lanes lie along a row and move down, so each line follows on its neighbour's.
template <Question question>
void answer_patch(const Scene& scene, const Terrain& terrain, const ViewshedGrids& grids,
                  Window patch) {
    Int blocker = 1;
    for (int col = patch.col; col < patch.end_col(); col += lane_count) {
        const int count = patch.end_col() - col;
        for (int row = patch.row; row < patch.end_row(); ++row) {
            const Cell cell{col, row};
            const Float height =
                exact_height<question>(scene, terrain, {counting_from(col), row}, blocker);
            if constexpr (question == Question::source_height) {
                store_first(count, height, &grids.source_height[cell]);
            } else {
                store_first(count, verdict_on(scene, height), &grids.verdicts[cell]);
            }
            if constexpr (question == Question::required_height) {
                store_first(count, height, &grids.required_height[cell]);
            }
        }
    }
}

void r3_patch(const Scene& scene, const Terrain& terrain, Question question,
              const ViewshedGrids& grids, Window patch) {
    switch (question) {
        case Question::verdict:
            answer_patch<Question::verdict>(scene, terrain, grids, patch);
            break;
        case Question::required_height:
            answer_patch<Question::required_height>(scene, terrain, grids, patch);
            break;
        case Question::source_height:
            answer_patch<Question::source_height>(scene, terrain, grids, patch);
            break;
    }
}

}  // namespace
}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels {

HWY_EXPORT(r3_patch);

void r3_on_cpu(const Scene& scene, const Terrain& terrain, Question question,
               const ViewshedGrids& grids, Progress& progress) {
    constexpr int side = 64;
    const Window all = grids.verdicts.window();
    const int patches_per_row = divide_up(all.cols, side);
    tbb::parallel_for(0, patches_per_row * divide_up(all.rows, side), [&](int index) {
        const Window patch = overlap(
            {index % patches_per_row * side, index / patches_per_row * side, side, side}, all);
        HWY_DYNAMIC_DISPATCH(r3_patch)(scene, terrain, question, grids, patch);
        progress.advance(patch.size());
    });
}

}  // namespace terracast::kernels
#endif
