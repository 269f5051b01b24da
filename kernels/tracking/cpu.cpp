// Runs on the CPU. A thread takes a line through both passes of the blurs, so they stay in its
// cache.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/tracking/cpu.cpp"
#include <hwy/foreach_target.h>
#include <tbb/parallel_for.h>

#include "kernels/core/atomics-inl.hpp"
#include "kernels/tracking/mark-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {
namespace {

using tracking::Blur;
using tracking::RunTask;

/// Fills `padded` with the line after the pass down the columns, and with what lies beyond its
/// ends.
void blur_down(const RunTask& task, const Blur& blur, int line, std::vector<const float*>& rows,
               std::vector<float>& padded) {
    const int cols = task.cols();
    const int radius = blur.down.radius();
    const int pad = blur.across.radius();
    rows.resize(2 * radius + 1);
    padded.resize(cols + 2 * pad + lane_count);
    for (int step = -radius; step <= radius; ++step) {
        rows[radius + step] = task.cells_of(line, step);
    }
    const float* const* const middle = &rows[radius];
    const float* const weights = blur.down.at(task.row_of(line));
    float* const first = &padded[pad];
    int col = 0;
    for (; col + lane_count <= cols; col += lane_count) {
        const auto at = [&](int step) TERRACAST_LANE_LAMBDA { return load(middle[step] + col); };
        store(blurred(weights, radius, at), first + col);
    }
    if (col < cols) {
        const auto at = [&](int step) TERRACAST_LANE_LAMBDA {
            return get(Strip{{col, 0}, cols - col}, {middle[step], cols, 1});
        };
        store(blurred(weights, radius, at), first + col);
    }
    for (int step = 1; step <= pad; ++step) {
        first[-step] = first[stand_in(-step, cols, task.sides)];
        first[cols - 1 + step] = first[stand_in(cols - 1 + step, cols, task.sides)];
    }
}

void mark_lines(const RunTask& task, Span lines) {
    std::vector<const float*> rows;
    std::array<std::vector<float>, 2> padded;
    const int cols = task.cols();
    for (int line = lines.first; line < lines.end; ++line) {
        const int row = task.row_of(line);
        for (int blur = 0; blur < task.blur_count; ++blur) {
            blur_down(task, task.blurs[blur], line, rows, padded[blur]);
        }
        const GridView<const float> cells{task.cells_of(line), cols, 1};
        std::uint32_t* const marks = task.marks_of(line);
        std::uint32_t word = 0;
        for (int col = 0; col < cols; col += lane_count) {
            const auto filtered = [&](int blur) TERRACAST_LANE_LAMBDA {
                const tracking::Weights across = task.blurs[blur].across;
                const float* const middle = &padded[blur][across.radius() + col];
                return blurred(across.at(row), across.radius(),
                               [&](int step) TERRACAST_LANE_LAMBDA { return load(middle + step); });
            };
            const int count = std::min(lane_count, cols - col);
            const Mask marked = is_marked(task, get(Strip{{col, 0}, count}, cells), filtered);
            word = (col % 32 > 0 ? word : 0) | (lanes_in(marked) & ((1U << count) - 1)) << col % 32;
            marks[col / 32] = word;
        }
        task.count_runs(line);
    }
}

}  // namespace
}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels {

HWY_EXPORT(mark_lines);

void tracking::mark_on_cpu(const RunTask& task) {
    tbb::parallel_for(tbb::blocked_range(0, task.lines(), lines_per_block), [&](auto lines) {
        HWY_DYNAMIC_DISPATCH(mark_lines)(task, {lines.begin(), lines.end()});
    });
}

void tracking::join_on_cpu(const RunTask& task) {
    const auto join = [&](int a, int b) { unite(task.runs, a, b); };
    // The blocks share no run until their first lines are joined.
    tbb::parallel_for(0, task.lines(), lines_per_block, [&](int first) {
        for (int line = first; line < std::min(first + lines_per_block, task.lines()); ++line) {
            task.measure_runs(line);
            if (line > first) task.join_to_above(line, join);
        }
    });
    for (int line = 0; line < task.lines(); line += lines_per_block) task.join_to_above(line, join);
}

}  // namespace terracast::kernels
#endif
