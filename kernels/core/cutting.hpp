// Copies cells between grids that cover different windows of a larger raster.
#pragma once

#include "kernels/core/grid.hpp"

namespace terracast {

/// Returns the bounding window of `a` and `b`. Unlike with enclosing(), either may be empty.
constexpr Window united(Window a, Window b) {
    return a.empty() ? b : enclosing(a, b.empty() ? a : b);
}

/// Copies the cells where two grids overlap. `from_at` and `to_at` are the windows that they cover.
template <class From, class To>
void paste(GridView<From> from, Window from_at, GridView<To> to, Window to_at) {
    const Window common = overlap(from_at, to_at);
    for (Cell cell{common.col, common.row}; !common.empty() && cell.row < common.end_row();
         ++cell.row) {
        std::copy_n(&from[from_at.local(cell)], common.cols, &to[to_at.local(cell)]);
    }
}

/// Returns a copy of the window `part` of `from`, which covers `at`. `part` must lie within `at`. A
/// null view gives an empty grid.
template <class T>
Grid<T> cut_out(GridView<const T> from, Window at, Window part) {
    if (!from) return {};
    Grid<T> cells(part.cols, part.rows);
    paste(from, at, cells.view(), part);
    return cells;
}

}  // namespace terracast
