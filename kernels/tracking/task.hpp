// What the back ends of a RunFinder share. A line is one row of one frame's strip.
#pragma once

#include <array>
#include <bit>

#include "kernels/core/edges.hpp"
#include "kernels/core/gpu/cuda.hpp"
#include "kernels/tracking/runs.hpp"

namespace terracast::kernels {
extern const cuda::Fatbin tracking_fatbin;
}

namespace terracast::kernels::tracking {

/// A Gaussian's weights from its middle outwards, for all rows or for each.
struct Weights {
    GridView<const float> grid;

    constexpr int radius() const { return grid.cols - 1; }
    constexpr const float* at(int row) const { return grid.row(grid.rows > 1 ? row : 0); }
};

struct Blur {
    Weights across;
    Weights down;
};

/// Calls `join(upper, lower)` for the runs of two rows that touch. `reach` is 1 if corners do.
template <class Join>
constexpr void for_each_touching(const CellRun* runs, Span upper, Span lower, int reach,
                                 Join join) {
    while (upper.size() > 0 && lower.size() > 0) {
        const Span a = runs[upper.first].cols;
        const Span b = runs[lower.first].cols;
        if (a.first < b.end + reach && b.first < a.end + reach) join(upper.first, lower.first);
        ++(a.end < b.end ? upper : lower).first;
    }
}

/// Joins the objects of two runs, on one thread. The earlier root stays one.
inline void unite(CellRun* runs, int a, int b) {
    const auto root_of = [&](int run) {
        while (runs[run].parent != run) run = runs[run].parent = runs[runs[run].parent].parent;
        return run;
    };
    a = root_of(a);
    b = root_of(b);
    runs[std::max(a, b)].parent = std::min(a, b);
}

struct RunTask {
    Strips strips;
    float threshold = 0;
    float sign = 1;  ///< -1 for dark objects
    int reach = 1;
    Edge sides = Edge::mirror;
    int blur_count = 0;  ///< None, the smoothing, or that and the background
    std::array<Blur, 2> blurs;
    float* blurred = nullptr;  ///< On a GPU, the lines after each blur's pass down the columns
    std::uint32_t* marks = nullptr;
    int* starts = nullptr;  ///< Each line's count of runs, and after a scan its first run
    CellRun* runs = nullptr;

    constexpr int cols() const { return strips.cells.cols; }
    constexpr int words() const { return divide_up(cols(), 32); }
    constexpr int lines() const { return strips.frames() * strips.rows.size(); }
    constexpr int row_of(int line) const { return strips.rows.first + line % strips.rows.size(); }
    constexpr std::uint32_t* marks_of(int line) const {
        return marks + std::int64_t{line} * words();
    }

    /// Returns the cells `step` rows below a line. The frame is mirrored at its edges.
    constexpr const float* cells_of(int line, int step = 0) const {
        const int row = stand_in(row_of(line) + step, strips.frame_rows, Edge::mirror);
        return strips.cells.row(line / strips.rows.size() * strips.held.size() + row -
                                strips.held.first);
    }

    template <class Use>
    constexpr void for_each_run(int line, Use use) const {
        int first = -1;
        for (int word = 0; word < words(); ++word) {
            const std::uint32_t bits = marks_of(line)[word];
            for (std::uint32_t changes = bits ^ (bits << 1 | (first >= 0 ? 1 : 0)); changes != 0;
                 changes &= changes - 1) {
#ifdef __CUDA_ARCH__
                const int col = 32 * word + __ffs(static_cast<int>(changes)) - 1;
#else
                const int col = 32 * word + std::countr_zero(changes);
#endif
                if (first >= 0) use(Span{first, col});
                first = first < 0 ? col : -1;
            }
        }
        if (first >= 0) use(Span{first, cols()});
    }

    constexpr void count_runs(int line) const {
        int count = 0;
        for_each_run(line, [&](Span /*run*/) { ++count; });
        starts[line] = count;
    }

    constexpr void measure_runs(int line) const {
        int index = starts[line];
        if (index == starts[line + 1]) return;
        const int row = row_of(line);
        const float* const own = cells_of(line);
        const float* const above = cells_of(line, -1);
        const float* const below = cells_of(line, 1);
        for_each_run(line, [&](Span run) {
            double sum = 0;
            float peak = -infinity;
            float around = 0;  // NaN if any neighbour is
            for (int col = run.first - 1; col <= run.end; ++col) {
                const int at = stand_in(col, cols(), sides);
                around += 0 * above[at] + 0 * own[at] + 0 * below[at];
                if (!run.contains(col)) continue;
                sum += own[col];
                peak = std::max(peak, sign * own[col]);
            }
            const bool is_at_edge = row == 0 || row == strips.frame_rows - 1 ||
                                    (sides != Edge::wrap && (run.first == 0 || run.end == cols()));
            runs[index] = {
                row, run, index, static_cast<float>(sum), sign * peak, is_at_edge || around != 0};
            ++index;
        });
    }

    /// Calls `join` for the runs of a line and of the one above it that touch.
    template <class Join>
    constexpr void join_to_above(int line, Join join) const {
        if (line % strips.rows.size() == 0) return;
        for_each_touching(runs, {starts[line - 1], starts[line]}, {starts[line], starts[line + 1]},
                          reach, join);
    }
};

/// These fill the marks and the counts, and then the runs.
void mark_on_cpu(const RunTask& task);
void join_on_cpu(const RunTask& task);

using RunKernel = cuda::Kernel<RunTask>;

/// The cells that a thread block filters.
inline constexpr cuda::Threads patch_threads{32, 8};
inline constexpr int lines_per_block = 64;

}  // namespace terracast::kernels::tracking
