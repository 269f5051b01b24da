// A scan as the back ends see it. Its pointers are on the device.
//
// The windows of each level are cut into blocks. For a block, a back end shrinks the pixels under
// it into a patch of integral images that stays in the cache, and takes the windows through the
// stages. A patch stores every step-th column together, so neighbouring windows read neighbouring
// sums.
#pragma once

#include <cmath>
#include <functional>
#include <utility>

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/detection/cascade.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin detection_fatbin;

}  // namespace terracast::kernels

namespace terracast::kernels::detection {

/// A Split, for one Layout. Leaves are in fixed point, so that their order changes no bit.
struct alignas(16) Node {
    /// Offsets in the patch. For LBP, those of the four columns and then of the four rows.
    std::array<int, 12> corners{};
    std::array<float, 3> weights{};
    float threshold = 0;
    std::array<int, 2> leaves{};
    std::array<int, 2> next{};  ///< The index of a branch's node, or 0
};

struct StageNodes {
    int first_tree = 0;
    int end_tree = 0;
    int threshold = 0;
};

enum class Form : std::uint8_t { stumps, trees, lbp };

/// The shape of the blocks and patches of the levels with one step.
struct Layout {
    int step = 1;   ///< Pixels from one window to the next: 1, 2, 4 or 8
    int shift = 0;  ///< Its logarithm
    Cell windows;
    int pitch = 0;
    int plane_size = 0;
    const Node* nodes = nullptr;

    /// Where a plane keeps the sum of the pixels above and to the left of a corner.
    constexpr int index_of(int col, int row) const {
        return row * pitch + (col & (step - 1)) * (pitch >> shift) + (col >> shift);
    }
    constexpr int first_of(Cell window) const { return window.row * step * pitch + window.col; }
};

/// A pixel of a level, in the image that it is made from.
struct Tap {
    int first = 0;
    int weight = 0;  ///< Of the next pixel, out of 256
};

struct LevelTask {
    Layout layout;
    const std::uint8_t* pixels = nullptr;
    int stride = 0;
    std::int64_t channel_size = 0;
    const Tap* cols = nullptr;  ///< These two begin at the first window.
    const Tap* rows = nullptr;
    Cell windows;
    int first_block = 0;
    std::uint8_t* fails_first =
        nullptr;  ///< If not null, 1 for a window that the first stage rejects

    constexpr Tiling blocks() const {
        return {{0, 0, windows.col, windows.row}, layout.windows.col, layout.windows.row};
    }

    /// OpenCV skips the position after one that the first stage rejects, unless it skipped that
    /// one.
    constexpr bool is_skipped(Cell window) const {
        const std::uint8_t* const row = fails_first + std::int64_t{window.row} * windows.col;
        int col = window.col;
        while (col > 0 && row[col - 1] != 0) --col;
        return (window.col - col) % 2 == 1;
    }
};

/// A window that has passed all stages.
struct Passed {
    int level = 0;
    Cell window;
    int sum = 0;
};

struct ScanTask {
    Cell window;
    Form form = Form::stumps;
    int channels = 1;
    bool has_tilted = false;  ///< Their sums are the second plane.
    bool skips = false;       ///< Whether the levels have `fails_first`
    std::span<const LevelTask> levels;
    std::span<const StageNodes> stages;
    const int* trees = nullptr;  ///< The first node of each, and the end of the last
    const int* codes = nullptr;  ///< Eight words for each node of LBP
    int blocks = 0;
    int plane_size = 0;  ///< The greatest

    constexpr int planes() const { return channels + (has_tilted ? 1 : 0); }

    constexpr int level_of(int block) const {
        int level = 0;
        for (int end = static_cast<int>(levels.size()); end - level > 1;) {
            const int middle = (level + end) / 2;
            (levels[middle].first_block <= block ? level : end) = middle;
        }
        return level;
    }

    /// The columns and rows of pixels under a block.
    constexpr Cell pixels_under(Window block, int step) const {
        return {(block.cols - 1) * step + window.col, (block.rows - 1) * step + window.row};
    }
};

/// Returns the factor on a window's Haar features, from the sums over its `area` pixels, or 0 if
/// their standard deviation is 10 or less. OpenCV has these very roundings.
constexpr float factor_of(int area, int sum, std::uint32_t squares) {
    const std::int64_t spread = std::int64_t{area} * squares - std::int64_t{sum} * sum;
    if (spread < std::int64_t{99} * area * area) return 0;
    const auto factor = static_cast<float>(1 / std::sqrt(static_cast<double>(spread)));
    return area * double{factor} < 0.1 ? factor : 0;
}

struct Contrast {
    float factor = 0;
    bool is_dull = false;  ///< A black window is more likely nodata.
};

/// Measures a window without its outermost pixels. The sums of squares wrap, and their differences
/// stay right.
constexpr Contrast contrast_of(Cell window, const Layout& layout, const int* sums,
                               const std::uint32_t* squares) {
    const int left = layout.index_of(1, 1);
    const int right = layout.index_of(window.col - 1, 1);
    const int down = (window.row - 2) * layout.pitch;
    const auto inner = [&](const auto* plane) {
        return plane[left] - plane[right] - plane[left + down] + plane[right + down];
    };
    const int sum = inner(sums);
    const float factor = factor_of((window.col - 2) * (window.row - 2), sum, inner(squares));
    return {factor, factor == 0 && sum > 0};
}

/// Makes the tilted sums of a patch from its upright ones. Each is a sum of rows along one
/// diagonal, less that along the other. So call it for the cols + rows + 1 diagonals of `way` 1,
/// and then for those of -1.
constexpr void add_diagonal(const Layout& layout, Cell pixels, int diagonal, int way,
                            const int* sums, int* tilted) {
    Cell at{way > 0 ? std::min(diagonal, pixels.col) : std::max(pixels.col - diagonal, 0),
            std::max(diagonal - pixels.col, 0)};
    for (int sum = 0; at.row <= pixels.row && at.col >= 0 && at.col <= pixels.col;
         at.col -= way, ++at.row) {
        if (const int col = way > 0 ? at.col : at.col - 1; at.row > 0 && col > 0) {
            sum += sums[layout.index_of(col, at.row)] - sums[layout.index_of(col, at.row - 1)];
        }
        int& own = tilted[layout.index_of(at.col, at.row)];
        own = way > 0 ? sum : own - sum;
    }
}

struct Scanned {
    std::vector<Passed>
        passed;  ///< In any order. If there are over `most`, the scan was cut short.
    std::int64_t dull = 0;
};

/// Takes the first and the end of some blocks that are done. Any thread may call it.
using Advance = std::function<void(int, int)>;

/// The back ends leave out the skipped windows.
Scanned scan_on_cpu(const ScanTask& task, std::size_t most, const Advance& advance);
Scanned scan_on_cuda(const ScanTask& task, int splits, int gpu, std::size_t most,
                     const Advance& advance);

}  // namespace terracast::kernels::detection
