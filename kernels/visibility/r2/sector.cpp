#include "kernels/visibility/r2/sector.hpp"

#include <tbb/parallel_for.h>

#include <cmath>

namespace terracast::kernels {

namespace {

/// The minimum margin in cells: a line may pass half a cell from a centre, and is interpolated from
/// one cell farther.
constexpr int least_margin = 2;

constexpr Cell margin_for(Cell bulge) {
    return {least_margin + bulge.col, least_margin + bulge.row};
}

/// Returns the columns of `row` that a window covers as it is swept from `near` to `far`.
Span swept_cols(Window near, Window far, int row) {
    double earliest = 0;
    double latest = 1;
    const auto keep_not_negative = [&](double at_near, double at_far) {
        if (at_near < 0) earliest = std::max(earliest, at_near / (at_near - at_far));
        if (at_far < 0) latest = std::min(latest, at_near / (at_near - at_far));
    };
    keep_not_negative(row - near.row, row - far.row);
    keep_not_negative(near.end_row() - 1 - row, far.end_row() - 1 - row);
    const auto at = [](double share, double from, double to) { return std::lerp(from, to, share); };
    return {static_cast<int>(std::floor(
                std::min(at(earliest, near.col, far.col), at(latest, near.col, far.col)))),
            static_cast<int>(std::ceil(std::max(at(earliest, near.end_col(), far.end_col()),
                                                at(latest, near.end_col(), far.end_col()))))};
}

}  // namespace

GroundSector::GroundSector(Cell observer, Window targets, Window ground, Cell bulge)
    : GroundSector(
          overlap(enclosing(Window::of(observer), targets).grown(margin_for(bulge)), ground)) {
    const Cell margin = margin_for(bulge);
    const Window near = box_.local(Window::of(observer).grown(margin));
    const Window far = box_.local(targets.grown(margin));
    for (int row = 0; Span& cols : rows_) {
        cols = overlap(swept_cols(near, far, row++), Span{0, box_.cols});
    }
}

Window GroundSector::most_stored(Cell observer, Window shape, Window ground, Cell bulge) {
    const std::int64_t slack = 6 * least_margin + 2 * std::int64_t{std::max(bulge.col, bulge.row)};
    const std::int64_t cols =
        std::max(observer.col - ground.col, ground.end_col() - observer.col) + slack;
    const std::int64_t rows =
        std::max(observer.row - ground.row, ground.end_row() - observer.row) + slack;
    // The targets and their shadow from the observer fill the longest row.
    const std::int64_t cells = std::min((shape.cols + slack) * rows + (shape.rows + slack) * cols,
                                        ground.size() + std::int64_t{2} * ground.cols);
    const std::int64_t steps = std::min<std::int64_t>(std::max(cols, rows), max_grid_cells);
    return {0, 0, static_cast<int>(steps),
            static_cast<int>(std::min(cells / steps + 1, max_grid_cells))};
}

Grid<float> GroundSector::allocate() const {
    int stride = 1;
    for (int row = 1; row < box_.rows; ++row) {
        stride = std::max(stride, rows_[row - 1].end - rows_[row].first);
    }
    return {stride, box_.rows - 1 + divide_up(box_.cols, stride), nodata};
}

GroundSector GroundSector::blocks(int level) const {
    GroundSector found(
        {0, 0, divide_up(box_.cols, blocks_per_parent), divide_up(box_.rows, blocks_per_parent)});
    for (int block = 0; Span& cols : found.rows_) {
        const Window source = source_of_block({0, block++}, level, box_.local(box_));
        const auto rows = std::span(rows_).subspan(source.row, source.rows);
        const int first = std::ranges::min(rows, {}, &Span::first).first - widening(level) -
                          (own_entries(level) - blocks_per_parent);
        const int end = std::ranges::max(rows, {}, &Span::end).end + widening(level);
        cols = overlap(Span{first / blocks_per_parent, divide_up(end, blocks_per_parent)},
                       Span{0, found.box_.cols});
    }
    return found;
}

float GroundSector::highest_in(Window window, GridView<const float> values) const {
    float highest = -infinity;
    for (int row = window.row; row < window.end_row(); ++row) {
        const Span cols = overlap(rows_[row], Span{window.col, window.end_col()});
        float in_row = -infinity;
        for (int col = cols.first; col < cols.end; ++col) {
            in_row = std::max(in_row, values[{col, row}]);  // Nodata is never the greater.
        }
        highest = std::max(highest, in_row);
    }
    return highest;
}

std::vector<Grid<float>> GroundSector::pyramid_of(GridView<const float> heights,
                                                  Progress& progress) const {
    std::vector<Grid<float>> levels;
    GroundSector below = *this;
    for (int level = 0; level < pyramid_levels; ++level) {
        const GridView<const float> source =
            level == 0 ? heights : std::as_const(levels.back()).view();
        GroundSector above = below.blocks(level);
        const GridView<float> pyramid = levels.emplace_back(above.allocate()).view();
        tbb::parallel_for(0, above.box_.rows, [&](int row) {
            for (Cell block{above.rows_[row].first, row}; block.col < above.rows_[row].end;
                 ++block.col) {
                pyramid[block] = below.highest_in(
                    source_of_block(block, level, below.box_.local(below.box_)), source);
            }
            progress.poll();
        });
        below = std::move(above);
    }
    return levels;
}

}  // namespace terracast::kernels
