// Grids that cover windows of a larger one, and how cells move between them.
#pragma once

#include "kernels/core/grid.hpp"

namespace terracast {

/// As enclosing(), but either may be empty.
constexpr Window united(Window a, Window b) {
    return a.empty() ? b : enclosing(a, b.empty() ? a : b);
}

/// Copies the cells that the two have in common.
template <class From, class To>
void paste(GridView<From> from, Window from_at, GridView<To> to, Window to_at) {
    const Window common = overlap(from_at, to_at);
    for (Cell cell{common.col, common.row}; !common.empty() && cell.row < common.end_row();
         ++cell.row) {
        std::copy_n(&from[from_at.local(cell)], common.cols, &to[to_at.local(cell)]);
    }
}

/// A copy of `part`, which lies within `at`. No grid gives no grid.
template <class T>
Grid<T> cut_out(GridView<const T> from, Window at, Window part) {
    if (!from) return {};
    Grid<T> cells(part.cols, part.rows);
    paste(from, at, cells.view(), part);
    return cells;
}

}  // namespace terracast
