#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filters/cpu.cpp"
#include <hwy/foreach_target.h>

#include <array>

#include "kernels/core/fill_cpu-inl.hpp"
#include "kernels/filters/gaussian-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {
namespace {

/// Strips that go together, since each multiply-add waits for the one before it.
constexpr int together = 4;

/// Adds the taps of smooth() in its order, with no test of each for nodata. Returns false, and
/// writes nothing, if there was any.
template <bool HasWeights>
bool smooth_without_holes(const SmoothTask& task, Cell first) {
    const GridView<const float> matrix = task.matrix;
    std::array<Float, together> sums{0.0F, 0.0F, 0.0F, 0.0F};
    std::array<Float, together> weights = sums;
    for (int row = 0; row < matrix.rows; ++row) {
        const Cell start{first.col - matrix.cols / 2, first.row + row - matrix.rows / 2};
        const float* const values = &task.cells[start];
        const float* const own_weights = HasWeights ? &task.weights_of_cells[start] : nullptr;
        for (int col = 0; col < matrix.cols; ++col) {
            const float weight = matrix[{col, row}];
            if (weight == 0) continue;
            for (int strip = 0; strip < together; ++strip) {
                const int place = col + strip * lane_count;
                const Float own_weight = HasWeights ? load(own_weights + place) : Float{1.0F};
                sums[strip] = mul_add(weight, load(values + place), sums[strip]);
                weights[strip] = mul_add(weight, own_weight, weights[strip]);
            }
        }
    }
    if (any(is_nodata(sums[0] + sums[1] + sums[2] + sums[3]))) return false;
    for (int strip = 0; strip < together; ++strip) {
        put_smoothed(task, {{first.col + strip * lane_count, first.row}, lane_count}, sums[strip],
                     weights[strip]);
    }
    return true;
}

void smooth_patch(const SmoothTask& task, Window patch) {
    const Window interior =
        task.cells.window().grown(Cell{-(task.matrix.cols / 2), -(task.matrix.rows / 2)});
    for (int row = patch.row; row < patch.end_row(); ++row) {
        for (int col = patch.col; col < patch.end_col(); col += together * lane_count) {
            const Window run{col, row, together * lane_count, 1};
            const bool is_done =
                overlap(overlap(run, patch), interior) == run &&
                (task.weights_of_cells ? smooth_without_holes<true>(task, {col, row})
                                       : smooth_without_holes<false>(task, {col, row}));
            if (!is_done) fill_patch(task, overlap(run, patch));
        }
    }
}

void difference_patch(const DifferenceTask& shared, Window patch) {
    const DifferenceTask task = shared;  // No store can change this copy.
    const Window interior = overlap(
        task.cells.window().grown(Cell{-(task.matrix.cols / 2), -(task.matrix.rows / 2)}), patch);
    for (int row = patch.row; row < patch.end_row(); ++row) {
        for (int col = patch.col; col < patch.end_col(); col += lane_count) {
            const Window run{col, row, lane_count, 1};
            if (interior.contains({col, row}) && run.end_col() <= interior.end_col()) {
                const Strip strip{{col, row}, lane_count};
                const Neighbours<InteriorTap> neighbours{task, strip};
                task.is_dense ? differentiate<true>(task, strip, neighbours)
                              : differentiate<false>(task, strip, neighbours);
            } else {
                fill_patch(shared, overlap(run, patch));
            }
        }
    }
}

}  // namespace
}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels {

HWY_EXPORT(smooth_patch);
HWY_EXPORT(difference_patch);

namespace {

template <class Task>
void for_each_patch(void (*compute)(const Task&, Window), const Task& task, const Fill& fill,
                    Progress& progress) {
    // The rows that a patch reads stay in the cache. Even the largest matrix takes under a second.
    Tiling patches{fill.cells, 256, fill.steps_per_cell > 5000 ? 8 : 64};
    if (fill.steps_per_cell <= 9) patches = {fill.cells, 4096, 16};
    tbb::parallel_for(0, patches.size(), [&](int index) {
        compute(task, patches[index]);
        progress.advance(patches[index].size() * fill.units_per_cell);
    });
    progress.poll();
}

}  // namespace

template <>
void fill_on_cpu(const SmoothTask& task, const Fill& fill, Progress& progress) {
    for_each_patch(HWY_DYNAMIC_POINTER(smooth_patch), task, fill, progress);
}

template void fill_on_cpu(const GaussianTask&, const Fill&, Progress&);

template <>
void fill_on_cpu(const DifferenceTask& task, const Fill& fill, Progress& progress) {
    for_each_patch(HWY_DYNAMIC_POINTER(difference_patch), task, fill, progress);
}

}  // namespace terracast::kernels
#endif
