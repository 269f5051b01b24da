#include "kernels/rays/max_pyramid.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

TEST(MaxPyramid, EachBlockHoldsTheTopWithinHalfAStretch) {
    Grid<float> heights = hills(701, 333, 1);
    punch_voids(heights, 1);
    Progress unwatched;
    const kernels::MaxPyramid pyramid({}, heights.view(), unwatched);

    Dice dice(2);
    for (int level = 0; level < kernels::pyramid_levels; ++level) {
        const GridView<const float> blocks = pyramid.terrain().pyramid[level];
        const int side = 1 << kernels::block_shift(level);
        for (int sample = 0; sample < 200; ++sample) {
            const Cell block = dice.cell_in(blocks.window());
            const Window own{block.col * side, block.row * side, side + 1, side + 1};
            const Window cells =
                overlap(own.grown(kernels::stretch_steps(level) / 2), heights.view().window());
            float top = -infinity;
            for (int row = cells.row; row < cells.end_row(); ++row) {
                for (int col = cells.col; col < cells.end_col(); ++col) {
                    top = std::fmax(top, heights[{col, row}]);
                }
            }
            ASSERT_EQ(blocks[block], top) << "level " << level;
        }
    }
}

}  // namespace
}  // namespace terracast::test
