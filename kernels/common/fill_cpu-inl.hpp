// The loops of fill_on_cpu().
#if defined(TERRACAST_FILL_CPU_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_FILL_CPU_INL
#undef TERRACAST_FILL_CPU_INL
#else
#define TERRACAST_FILL_CPU_INL
#endif

#include <tbb/parallel_for.h>

#include <algorithm>

#include "kernels/common/fill.hpp"
#include "kernels/common/lanes-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

template <class Task>
void fill_patch(const Task& task, Window patch) {
    for (int col = patch.col; col < patch.end_col(); col += lane_count) {
        for (int row = patch.row; row < patch.end_row(); ++row) {
            answer(task, Strip{{col, row}, std::min(lane_count, patch.end_col() - col)});
        }
    }
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
template <class Task>
void terracast::kernels::fill_on_cpu(const Task& task, const Fill& fill, Progress& progress) {
    // Small enough that a cancel is soon noticed, even where nothing can be skipped.
    constexpr int cols = 32;
    constexpr int rows = 8;
    const int patches_per_row = divide_up(fill.cells.cols, cols);
    tbb::parallel_for(0, patches_per_row * divide_up(fill.cells.rows, rows), [&](int index) {
        const Window patch =
            overlap({index % patches_per_row * cols, index / patches_per_row * rows, cols, rows},
                    fill.cells);
        HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(fill_patch<Task>)(task, patch);
        progress.advance(patch.size() * fill.units_per_cell);
    });
    progress.poll();  // The workers may have done it all, and they do not report.
}
#endif
#endif
