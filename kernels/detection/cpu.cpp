// Scans on the CPU. A vector holds neighbouring windows, and stays in the queue while any of them
// is left: those that pass lie in clusters, and gathering them would cost more than the idle lanes.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/detection/cpu.cpp"
#include <hwy/foreach_target.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "kernels/detection/tree-inl.hpp"

#ifndef TERRACAST_DETECTION_CPU_WORK
#define TERRACAST_DETECTION_CPU_WORK
namespace terracast::kernels::detection {

/// What a thread keeps from one block to the next.
struct CpuWork {
    std::vector<int> patch;
    std::vector<std::uint32_t> squares;
    std::vector<std::uint16_t> between_rows;
    std::vector<std::uint8_t> row;
    std::vector<float> factors;  ///< Of each window, or 0 once it is rejected
    std::vector<int> sums;
    std::vector<Cell> queue;  ///< The first window of each vector
    Scanned scanned;
};

}  // namespace terracast::kernels::detection
#endif

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {
namespace {

using namespace detection;

/// The same pixels as interpolated() gives, but first down and then across.
void shrink_row(const std::uint8_t* upper, int stride, int down, std::span<const Tap> cols,
                CpuWork& work) {
    const int first = cols.front().first;
    const int count = cols.back().first + (cols.back().weight > 0 ? 2 : 1) - first;
    work.between_rows.resize(count + 1);
    work.row.resize(cols.size());
    const std::uint8_t* const lower = upper + (down > 0 ? stride : 0);
    std::uint16_t* const HWY_RESTRICT between = work.between_rows.data();
    for (int col = 0; col < count; ++col) {
        between[col] = static_cast<std::uint16_t>(upper[first + col] * (256 - down) +
                                                  lower[first + col] * down);
    }
    for (std::uint8_t* pixel = work.row.data(); const Tap tap : cols) {
        const std::uint16_t* const left = between + (tap.first - first);
        *pixel++ = static_cast<std::uint8_t>(
            (left[0] * (256 - tap.weight) + left[1] * tap.weight + 32768) >> 16);
    }
}

template <bool Squares, class Sum>
void integrate_row(const Layout layout, std::span<const std::uint8_t> pixels,
                   Sum* HWY_RESTRICT sums) {
    Sum sum = 0;
    sums[0] = 0;
    for (int col = 0; const int pixel : pixels) {
        const int index = layout.index_of(++col, 0);
        sum += Squares ? pixel * pixel : pixel;
        sums[index] = sum + sums[index - layout.pitch];
    }
}

void fill_patch(const ScanTask& task, const LevelTask& level, Window block, CpuWork& work) {
    const Layout& layout = level.layout;
    const Cell pixels = task.pixels_under(block, layout.step);
    const std::span cols(level.cols + std::ptrdiff_t{block.col} * layout.step, pixels.col);
    std::fill_n(work.squares.begin(), layout.pitch, 0);
    for (int channel = 0; channel < task.channels; ++channel) {
        int* const plane = work.patch.data() + std::ptrdiff_t{channel} * layout.plane_size;
        std::fill_n(plane, layout.pitch, 0);
        for (int row = 0; row < pixels.row; ++row) {
            const Tap tap = level.rows[block.row * layout.step + row];
            shrink_row(level.pixels + channel * level.channel_size +
                           std::int64_t{tap.first} * level.stride,
                       level.stride, tap.weight, cols, work);
            const int first = layout.index_of(0, row + 1);
            integrate_row<false>(layout, work.row, plane + first);
            if (channel == 0 && task.form != Form::lbp) {
                integrate_row<true>(layout, work.row, &work.squares[first]);
            }
        }
    }
    for (const int way : {1, -1}) {
        for (int diagonal = 0; task.has_tilted && diagonal <= pixels.col + pixels.row; ++diagonal) {
            add_diagonal(layout, pixels, diagonal, way, work.patch.data(),
                         &work.patch[layout.plane_size]);
        }
    }
}

void fill_queue(const ScanTask& task, const Layout& layout, Window block, CpuWork& work) {
    work.factors.assign(std::size_t{1} * layout.windows.col * layout.windows.row, 0);
    work.sums.resize(work.factors.size());
    work.queue.clear();
    for (Cell window; window.row < block.rows; ++window.row) {
        float* const factors = &work.factors[std::size_t{1} * window.row * layout.windows.col];
        for (window.col = 0; window.col < block.cols; ++window.col) {
            const int first = layout.first_of(window);
            const Contrast contrast =
                task.form == Form::lbp
                    ? Contrast{1}
                    : contrast_of(task.window, layout, &work.patch[first], &work.squares[first]);
            factors[window.col] = contrast.factor;
            work.scanned.dull += contrast.is_dull ? 1 : 0;
        }
        for (int col = 0; col < block.cols; col += lane_count) {
            if (any(load(factors + col) > 0.0F)) work.queue.push_back({col, window.row});
        }
    }
}

/// Leaves in the queue the vectors that still have a window. Four go together, and share the loads
/// of the nodes.
template <Form Form>
void run_stage(const ScanTask& task, const Layout& layout, StageNodes stage, CpuWork& work) {
    constexpr std::size_t together = 4;
    std::size_t kept = 0;
    for (std::size_t first = 0; first < work.queue.size(); first += together) {
        const std::size_t count = std::min(together, work.queue.size() - first);
        std::array<Cell, together> windows{};
        std::array<const int*, together> patches{};
        std::array<float*, together> factors{};
        for (std::size_t index = 0; index < together; ++index) {
            windows[index] = work.queue[first + std::min(index, count - 1)];
            patches[index] = &work.patch[layout.first_of(windows[index])];
            factors[index] =
                &work.factors[windows[index].row * layout.windows.col + windows[index].col];
        }
        std::array<Int, together> sums{0, 0, 0, 0};
        for (int tree = stage.first_tree; tree < stage.end_tree; ++tree) {
            HWY_UNROLL(4)
            for (std::size_t index = 0; index < together; ++index) {
                sums[index] = sums[index] + leaf_of<Form>(task, layout.nodes, tree, patches[index],
                                                          load(factors[index]));
            }
        }
        for (std::size_t index = 0; index < count; ++index) {
            const Float left =
                select(sums[index] < Int{stage.threshold}, 0.0F, load(factors[index]));
            store(left, factors[index]);
            store(sums[index], &work.sums[factors[index] - work.factors.data()]);
            if (any(left > 0.0F)) work.queue[kept++] = windows[index];
        }
    }
    work.queue.resize(kept);
}

void scan_block(const ScanTask& task, int number, CpuWork& work) {
    const int index = task.level_of(number);
    const LevelTask& level = task.levels[index];
    const Layout& layout = level.layout;
    const Window block = level.blocks()[number - level.first_block];
    fill_patch(task, level, block, work);
    fill_queue(task, layout, block, work);
    const auto for_each_left = [&](auto use) {
        for (const Cell first : work.queue) {
            for (Cell window = first; window.col < first.col + lane_count; ++window.col) {
                const int at = window.row * layout.windows.col + window.col;
                if (work.factors[at] > 0) {
                    use(Cell{block.col + window.col, block.row + window.row}, work.sums[at]);
                }
            }
        }
    };
    const GridView<std::uint8_t> fails_first{level.fails_first, level.windows.col,
                                             level.windows.row};
    constexpr std::array stages{run_stage<Form::stumps>, run_stage<Form::trees>,
                                run_stage<Form::lbp>};
    for (const StageNodes& stage : task.stages) {
        const bool marks = fails_first && &stage == task.stages.data();
        if (marks) for_each_left([&](Cell window, int /*sum*/) { fails_first[window] = 1; });
        stages.at(static_cast<std::size_t>(task.form))(task, layout, stage, work);
        if (marks) for_each_left([&](Cell window, int /*sum*/) { fails_first[window] = 0; });
    }
    for_each_left(
        [&](Cell window, int sum) { work.scanned.passed.push_back({index, window, sum}); });
}

}  // namespace
}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels {

HWY_EXPORT(scan_block);

detection::Scanned detection::scan_on_cpu(const ScanTask& task, std::size_t most,
                                          const Advance& advance) {
    tbb::enumerable_thread_specific<CpuWork> works([&] {
        return CpuWork{std::vector<int>(std::size_t{1} * task.planes() * task.plane_size),
                       std::vector<std::uint32_t>(task.plane_size)};
    });
    std::atomic<std::size_t> count = 0;
    tbb::parallel_for(0, task.blocks, [&](int block) {
        if (count > most) return;
        CpuWork& work = works.local();
        const std::size_t before = work.scanned.passed.size();
        HWY_DYNAMIC_DISPATCH(scan_block)(task, block, work);
        count += work.scanned.passed.size() - before;
        advance(block, block + 1);
    });
    Scanned all;
    for (const CpuWork& work : works) {
        all.dull += work.scanned.dull;
        std::ranges::copy_if(
            work.scanned.passed, std::back_inserter(all.passed), [&](const Passed& each) {
                const LevelTask& level = task.levels[each.level];
                return count > most || !task.skips || !level.is_skipped(each.window);
            });
    }
    return all;
}

}  // namespace terracast::kernels
#endif
