#include <tbb/parallel_for.h>

#include <algorithm>
#include <vector>

#include "kernels/rays/max_pyramid.hpp"

namespace terracast::kernels {

namespace {

/// Fills one row of blocks. It reduces down the columns first, which vectorises and leaves a
/// quarter of the work for the pass along the row.
void fill_block_row(GridView<const float> source, int level, int block_row, GridView<float> out) {
    std::vector<float> column_tops(static_cast<std::size_t>(source.cols), -infinity);
    float* const tops = column_tops.data();
    const Window band = source_of_block({0, block_row}, level, source.window());
    for (int row = band.row; row < band.end_row(); ++row) {
        const float* const heights = source.row(row);
        // std::max keeps its first argument when the second is NaN.
        for (int col = 0; col < source.cols; ++col) tops[col] = std::max(tops[col], heights[col]);
    }
    for (int block_col = 0; block_col < out.cols; ++block_col) {
        const Window block = source_of_block({block_col, block_row}, level, source.window());
        float top = -infinity;
        for (int col = block.col; col < block.end_col(); ++col) top = std::max(top, tops[col]);
        out[{block_col, block_row}] = top;
    }
}

}  // namespace

void build_pyramid_on_cpu(GridView<const float> heights, const PyramidLevels& levels,
                          Progress& progress) {
    for (int level = 0; level < pyramid_levels; ++level) {
        const GridView<const float> source = level == 0 ? heights : levels[level - 1];
        tbb::parallel_for(0, levels[level].rows, [&](int block_row) {
            fill_block_row(source, level, block_row, levels[level]);
            progress.poll();
        });
    }
}

}  // namespace terracast::kernels
