// Runs on CUDA. A thread takes a cell for the blurs, and then a line for its runs.
#include "kernels/tracking/mark-inl.hpp"

namespace terracast::kernels::tracking {

namespace {

using namespace on_cuda;

/// The thread's column, and its line as the row.
__device__ Cell cell_in_patch(const RunTask& task) {
    const auto block = static_cast<int>(blockIdx.x);
    return {block % task.words() * patch_threads.x + static_cast<int>(threadIdx.x),
            block / task.words() * patch_threads.y + static_cast<int>(threadIdx.y)};
}

__device__ int own_line() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

__device__ float* blurred_line(const RunTask& task, int blur, int line) {
    return task.blurred + (std::int64_t{blur} * task.lines() + line) * task.cols();
}

/// Joins two objects while other threads do the same (Playne and Hawick 2018).
__device__ void unite_atomically(CellRun* runs, int a, int b) {
    const auto root_of = [&](int run) {
        for (int parent = 0; (parent = __ldcg(&runs[run].parent)) != run; run = parent) {
            // Halving the path keeps a tall object from becoming one long chain.
            atomicMin(&runs[run].parent, __ldcg(&runs[parent].parent));
        }
        return run;
    };
    while (true) {
        a = root_of(a);
        b = root_of(b);
        if (a == b) return;
        const int later = std::max(a, b);
        a = std::min(a, b);
        b = atomicCAS(&runs[later].parent, later, a);
        if (b == later) return;
    }
}

}  // namespace

extern "C" __global__ void blur_down(const RunTask task) {
    const auto [col, line] = cell_in_patch(task);
    if (col >= task.cols() || line >= task.lines()) return;
    const int row = task.row_of(line);
    const float* const middle = task.cells_of(line) + col;
    TERRACAST_UNROLL
    for (int blur = 0; blur < 2; ++blur) {
        if (blur == task.blur_count) break;
        const Weights down = task.blurs[blur].down;
        const auto inside = [&](int step) { return __ldg(middle + step * task.cols()); };
        const auto mirrored = [&](int step) {
            return inside(stand_in(row + step, task.strips.frame_rows, Edge::mirror) - row);
        };
        blurred_line(task, blur, line)[col] =
            row >= down.radius() && row + down.radius() < task.strips.frame_rows
                ? blurred(down.at(row), down.radius(), inside)
                : blurred(down.at(row), down.radius(), mirrored);
    }
}
static_assert(RunKernel::is_type_of<blur_down>);

extern "C" __global__ void mark_cells(const RunTask task) {
    const auto [col, line] = cell_in_patch(task);
    if (line >= task.lines()) return;
    const int word = col / 32;
    const auto filtered = [&, col = col, line = line](int blur) {
        const Weights across = blur == 0 ? task.blurs[0].across : task.blurs[1].across;
        const float* const cells = blurred_line(task, blur, line);
        const float* const weights = across.at(task.row_of(line));
        const auto inside = [&](int step) { return __ldg(cells + col + step); };
        const auto beyond = [&](int step) {
            return __ldg(cells + stand_in(col + step, task.cols(), task.sides));
        };
        return 32 * word >= across.radius() && 32 * word + 31 + across.radius() < task.cols()
                   ? blurred(weights, across.radius(), inside)
                   : blurred(weights, across.radius(), beyond);
    };
    const bool marked =
        col < task.cols() &&
        is_marked(task, task.blur_count > 0 ? 0 : task.cells_of(line)[col], filtered);
    const std::uint32_t bits = __ballot_sync(~0U, marked ? 1 : 0);
    if (threadIdx.x == 0) task.marks_of(line)[word] = bits;
}
static_assert(RunKernel::is_type_of<mark_cells>);

extern "C" __global__ void count_runs(const RunTask task) {
    if (own_line() < task.lines()) task.count_runs(own_line());
}
static_assert(RunKernel::is_type_of<count_runs>);

extern "C" __global__ void measure_runs(const RunTask task) {
    if (own_line() < task.lines()) task.measure_runs(own_line());
}
static_assert(RunKernel::is_type_of<measure_runs>);

extern "C" __global__ void join_runs(const RunTask task) {
    if (own_line() >= task.lines()) return;
    task.join_to_above(own_line(), [&](int a, int b) { unite_atomically(task.runs, a, b); });
}
static_assert(RunKernel::is_type_of<join_runs>);

}  // namespace terracast::kernels::tracking
