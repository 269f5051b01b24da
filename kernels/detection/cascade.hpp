// A boosted cascade, after Viola and Jones (2001): a window passes if, in every stage, the leaves
// that its trees reach add up to the stage's threshold. docs/details/detection.md has the rule.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast::kernels::detection {

inline constexpr int most_channels = 4;
inline constexpr int longest_window = 128;

struct Rectangle {
    /// From the window's corner. A tilted one hangs from its top corner, with `cols` down to the
    /// right and `rows` down to the left.
    Window cells;
    float weight = 0;
};

/// A weighted sum of rectangles (Haar), or the local binary pattern (LBP) of 3 x 3 blocks, of which
/// the first rectangle is the upper left.
struct Feature {
    std::array<Rectangle, 3> rectangles{};
    bool is_tilted = false;
    int channel = 0;
};

struct Branch {
    int split = 0;  ///< A later split of the same tree, or 0 for a leaf
    float leaf = 0;
};

struct Split {
    Feature feature;
    float threshold = 0;                  ///< A Haar feature below it goes left.
    std::array<std::int32_t, 8> codes{};  ///< A bit for each pattern that goes left
    std::array<Branch, 2> branches{};     ///< Left and right
};

using Tree = std::vector<Split>;

struct Stage {
    std::vector<Tree> trees;
    float threshold = 0;
};

/// Its rectangles lie within its window, and only a cascade of one channel has tilted ones.
struct Cascade {
    Cell window;  ///< Its columns and rows
    bool is_lbp = false;
    int channels = 1;
    std::vector<Stage> stages;

    /// OpenCV shrinks a grey image by interpolation alone. Several channels are averaged first.
    bool averages() const { return channels > 1; }
};

}  // namespace terracast::kernels::detection
