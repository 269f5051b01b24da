// Scans on a GPU, all levels in one launch. A thread block takes one block of windows at a time,
// and compacts those that are left after each stage. When they are few, its threads share the
// trees of each.
#include <numeric>

#include "kernels/detection/cuda.hpp"
#include "kernels/detection/image.hpp"
#include "kernels/detection/tree-inl.hpp"

namespace terracast::kernels::detection {

namespace {

constexpr unsigned whole_warp = ~0U;
constexpr int warp_size = 32;

struct Queues {
    std::array<float, windows_per_block> factors;  ///< By window
    std::array<int, windows_per_block> sums;       ///< By place in the queue
    std::array<std::array<std::uint16_t, windows_per_block>, 2> windows;
    std::array<int, 2> lengths;
    int block;
    int dull;
};

__device__ __forceinline__ int scan_warp(int value, int lane) {
#pragma unroll
    for (int apart = 1; apart < warp_size; apart *= 2) {
        const int before = __shfl_up_sync(whole_warp, value, apart);
        value += lane >= apart ? before : 0;
    }
    return value;
}

/// A warp sums each row, and then a thread each column.
__device__ __forceinline__ void fill_patch(const ScanTask& task, const LevelTask& level,
                                           Window block, int* patch, std::uint32_t* squares) {
    const Layout& layout = level.layout;
    const Cell pixels = task.pixels_under(block, layout.step);
    const int thread = static_cast<int>(threadIdx.x);
    const int lane = thread % warp_size;
    for (int line = thread / warp_size; line < task.channels * pixels.row;
         line += threads_per_block / warp_size) {
        const int channel = line / pixels.row;
        const int row = line % pixels.row;
        const Tap down = level.rows[block.row * layout.step + row];
        const std::uint8_t* const upper =
            level.pixels + channel * level.channel_size + std::int64_t{down.first} * level.stride;
        int sum = 0;
        int squared = 0;
        for (int col = lane; col - lane <= pixels.col; col += warp_size) {
            int pixel = 0;
            if (col > 0 && col <= pixels.col) {
                const Tap across = level.cols[block.col * layout.step + col - 1];
                pixel =
                    interpolated(upper + across.first, level.stride, across.weight, down.weight);
            }
            const int index = layout.index_of(col, row + 1);
            sum = __shfl_sync(whole_warp, sum, warp_size - 1) + scan_warp(pixel, lane);
            if (col <= pixels.col) patch[channel * layout.plane_size + index] = sum;
            if (channel > 0) continue;
            squared =
                __shfl_sync(whole_warp, squared, warp_size - 1) + scan_warp(pixel * pixel, lane);
            if (col <= pixels.col) squares[index] = squared;
        }
    }
    __syncthreads();
    const auto sum_down = [&](auto* column) {
        auto sum = column[0] = 0;
#pragma unroll 8
        for (int row = 1; row <= pixels.row; ++row) {
            column[row * layout.pitch] = sum += column[row * layout.pitch];
        }
    };
    for (int line = thread; line < (task.channels + 1) * (pixels.col + 1);
         line += threads_per_block) {
        const int plane = line / (pixels.col + 1);
        const int index = layout.index_of(line % (pixels.col + 1), 0);
        if (plane < task.channels) {
            sum_down(patch + plane * layout.plane_size + index);
        } else {
            sum_down(squares + index);
        }
    }
    __syncthreads();
    for (int way = 1; task.has_tilted && way >= -1; way -= 2) {
        for (int diagonal = thread; diagonal <= pixels.col + pixels.row;
             diagonal += threads_per_block) {
            add_diagonal(layout, pixels, diagonal, way, patch, patch + layout.plane_size);
        }
        __syncthreads();
    }
}

/// Keeps the order within the warp, whose lanes then read different banks.
__device__ __forceinline__ void append_if(bool is_wanted, int window, Queues& queues, int which) {
    const unsigned wanted = __ballot_sync(whole_warp, is_wanted);
    const int lane = static_cast<int>(threadIdx.x) % warp_size;
    int first = 0;
    if (lane == 0 && wanted != 0) first = atomicAdd(&queues.lengths[which], __popc(wanted));
    first = __shfl_sync(whole_warp, first, 0);
    if (is_wanted) {
        queues.windows[which][first + __popc(wanted & ((1U << lane) - 1))] =
            static_cast<std::uint16_t>(window);
    }
}

/// A window's number in its block has its column in the low five bits.
__device__ __forceinline__ Cell window_of(int number) {
    return {number % warp_size, number / warp_size};
}

template <Form Form>
__device__ __forceinline__ void add_leaves(const ScanTask& task, const Layout& layout,
                                           StageNodes stage, const int* patch, Queues& queues,
                                           int which) {
    const int length = queues.lengths[which];
    const auto add = [&]<int Together>(int width, int shares) {
        for (int item = static_cast<int>(threadIdx.x); item < width * shares;
             item += threads_per_block) {
            const int place = item % width;
            if (place >= length) continue;
            std::array<const int*, Together> patches;
            std::array<float, Together> factors;
            std::array<int, Together> sums{};
#pragma unroll
            for (int index = 0; index < Together; ++index) {
                const int window =
                    queues.windows[which][std::min(place + index * width, length - 1)];
                patches[index] = patch + layout.first_of(window_of(window));
                factors[index] = queues.factors[window];
            }
#pragma unroll 2
            for (int tree = stage.first_tree + item / width; tree < stage.end_tree;
                 tree += shares) {
#pragma unroll
                for (int index = 0; index < Together; ++index) {
                    sums[index] += on_cuda::leaf_of<Form>(task, layout.nodes, tree, patches[index],
                                                          factors[index]);
                }
            }
#pragma unroll
            for (int index = 0; index < Together; ++index) {
                if (place + index * width < length) {
                    atomicAdd(&queues.sums[place + index * width], sums[index]);
                }
            }
        }
    };
    // A warp loads each node once, so with many windows a lane takes two. With few, its lanes take
    // different trees.
    constexpr int warps = threads_per_block / warp_size;
    if (length <= warp_size / 2) {
        return add.template operator()<1>(length, threads_per_block / length);
    }
    if (length <= 3 * warp_size) {
        return add.template operator()<1>(divide_up(length, warp_size) * warp_size, warps);
    }
    const int width = divide_up(length, 2 * warp_size) * warp_size;
    add.template operator()<2>(width, warps / std::gcd(width / warp_size, warps));
}

__device__ __forceinline__ void scan_block(const ScanTask& task, const Launch& launch, int number,
                                           int* patch, std::uint32_t* squares, Queues& queues) {
    const int thread = static_cast<int>(threadIdx.x);
    const int index = task.level_of(number);
    const LevelTask level = task.levels[index];
    const Layout& layout = level.layout;
    const Window block = level.blocks()[number - level.first_block];
    fill_patch(task, level, block, patch, squares);
    for (int each = thread; each < warp_size * block.rows; each += threads_per_block) {
        const int first = layout.first_of(window_of(each));
        Contrast contrast;
        if (window_of(each).col < block.cols) {
            contrast = task.form == Form::lbp
                           ? Contrast{1}
                           : contrast_of(task.window, layout, patch + first, squares + first);
        }
        if (contrast.is_dull) atomicAdd(&queues.dull, 1);
        queues.factors[each] = contrast.factor;
        queues.sums[each] = 0;
        append_if(contrast.factor > 0, each, queues, 0);
    }
    __syncthreads();
    for (int count = 0; count < std::ssize(task.stages); ++count) {
        const StageNodes stage = task.stages[count];
        const int which = count % 2;
        const int length = queues.lengths[which];
        if (length == 0) return;
        if (thread == 0) queues.lengths[1 - which] = 0;
        if (task.form == Form::stumps) {
            add_leaves<Form::stumps>(task, layout, stage, patch, queues, which);
        }
        if (task.form == Form::trees) {
            add_leaves<Form::trees>(task, layout, stage, patch, queues, which);
        }
        if (task.form == Form::lbp) {
            add_leaves<Form::lbp>(task, layout, stage, patch, queues, which);
        }
        __syncthreads();
        for (int place = thread; place - thread % warp_size < length; place += threads_per_block) {
            const int own = place < length ? queues.windows[which][place] : 0;
            const int sum = std::exchange(queues.sums[place], 0);
            const bool passes = place < length && sum >= stage.threshold;
            const Cell window{block.col + window_of(own).col, block.row + window_of(own).row};
            if (count == 0 && place < length && !passes && level.fails_first != nullptr) {
                level.fails_first[std::int64_t{window.row} * level.windows.col + window.col] = 1;
            }
            append_if(passes, own, queues, 1 - which);
            if (!passes || count + 1 < std::ssize(task.stages)) continue;
            const int slot = atomicAdd(&launch.counters->passed, 1);
            if (slot < std::ssize(launch.passed)) launch.passed[slot] = {index, window, sum};
        }
        __syncthreads();
    }
}

template <bool IsShared>
__device__ __forceinline__ void scan_blocks(const ScanTask& task, const Launch& launch) {
    __shared__ Queues queues;
    __shared__ std::array<int, IsShared ? shared_sums : 1> shared;
    int* const scratch = launch.scratch + std::int64_t{blockIdx.x} * launch.scratch_size;
    if (threadIdx.x == 0) queues.dull = 0;
    while (true) {
        if (threadIdx.x == 0) {
            queues.block = launch.first_block + atomicAdd(&launch.counters->next_block, 1);
            queues.lengths[0] = 0;
        }
        __syncthreads();
        if (queues.block >= launch.end_block) break;
        scan_block(task, launch, queues.block, IsShared ? shared.data() : scratch + task.plane_size,
                   reinterpret_cast<std::uint32_t*>(scratch), queues);
        __syncthreads();
    }
    if (threadIdx.x == 0) atomicAdd(&launch.counters->dull, queues.dull);
}

}  // namespace

extern "C" __global__ void __launch_bounds__(threads_per_block, 4)
    scan_in_shared(ScanTask task, Launch launch) {
    scan_blocks<true>(task, launch);
}
static_assert(ScanKernel::is_type_of<scan_in_shared>);

extern "C" __global__ void __launch_bounds__(threads_per_block, 4)
    scan_in_global(ScanTask task, Launch launch) {
    scan_blocks<false>(task, launch);
}
static_assert(ScanKernel::is_type_of<scan_in_global>);

extern "C" __global__ void mark_skipped(ScanTask task, std::span<Passed> passed) {
    const std::size_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= passed.size()) return;
    Passed& own = passed[index];
    if (task.levels[own.level].is_skipped(own.window)) own.level = -1;
}
static_assert(SkipKernel::is_type_of<mark_skipped>);

}  // namespace terracast::kernels::detection
