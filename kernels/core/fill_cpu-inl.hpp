// The CPU implementation of fill_on(): parallel loops over patches of cells.
#if defined(TERRACAST_FILL_CPU_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_FILL_CPU_INL
#undef TERRACAST_FILL_CPU_INL
#else
#define TERRACAST_FILL_CPU_INL
#endif

#include <tbb/parallel_for.h>

#include <algorithm>

#include "kernels/core/fill.hpp"
#include "kernels/core/lanes-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

template <class Task>
void fill_patch(const Task& task, Window patch) {
    constexpr int width = std::derived_from<Task, InDoubles> ? lane_count / 2 : lane_count;
    for (int col = patch.col; col < patch.end_col(); col += width) {
        for (int row = patch.row; row < patch.end_row(); ++row) {
            evaluate(task, Strip{{col, row}, std::min(width, patch.end_col() - col)});
        }
    }
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
template <class Task>
void terracast::kernels::fill_on_cpu(const Task& task, const Fill& fill, Progress& progress) {
    // Small enough that a cancel is soon noticed, even where nothing can be skipped.
    const Tiling patches{fill.cells, 32, 8};
    tbb::parallel_for(0, patches.size(), [&](int index) {
        const Window patch = patches[index];
        HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(fill_patch<Task>)(task, patch);
        progress.advance(patch.size() * fill.units_per_cell);
    });
    progress.poll();  // Worker threads do not report, and they may have done all the work.
}
#endif
#endif
