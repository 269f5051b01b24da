// Reads a window that may reach beyond its raster.
#pragma once

#include "engine/geodesy/seam.hpp"
#include "kernels/core/edges.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::io {

/// What lies beyond the first and last columns, and rows.
struct Edges {
    Edge cols = Edge::shrink;
    Edge rows = Edge::shrink;
    int period = 0;  ///< Of columns that wrap, if that is not the raster's width.

    /// `edge` all round, but a grid that goes around the globe joins at its seam.
    static Edges of(const Georeference& grid, Edge edge) {
        const int period = period_of(grid);
        return {period > 0 ? Edge::wrap : edge, edge, period == grid.cols ? 0 : period};
    }
};

/// Fills `window` into `cells`, whose rows may be longer, by calls of `read(part, first)` for parts
/// of `raster`. Where an edge shrinks, cells are nodata. A window that is mirrored must reach at
/// least as far into the raster as beyond it, or across all of it.
template <class T, class Read>
void fill_padded(GridView<T> cells, Window window, Window raster, Edges edges, const Read& read) {
    const auto at = [&](int col, int row) { return &cells[window.local(Cell{col, row})]; };
    Window filled = overlap(window, raster);
    if (edges.cols == Edge::wrap) filled = {window.col, filled.row, window.cols, filled.rows};
    if (edges.rows == Edge::wrap) filled = {filled.col, window.row, filled.cols, window.rows};
    for (int row = filled.row; row < filled.end_row();) {
        Window part{0, stand_in(row, raster.rows, Edge::wrap)};
        part.rows = std::min(filled.end_row() - row, raster.rows - part.row);
        for (int col = filled.col; col < filled.end_col(); col += part.cols) {
            const bool is_beyond = col < 0 || col >= raster.cols;
            const int period = is_beyond && edges.period > 0 ? edges.period : raster.cols;
            part.col = stand_in(col, period, Edge::wrap);
            part.cols = std::min(filled.end_col() - col, period - part.col);
            read(part, at(col, row));
        }
        row += part.rows;
    }

    for (int row = filled.row; row < filled.end_row(); ++row) {
        for (const auto& [first, end] :
             {std::pair(window.col, filled.col), std::pair(filled.end_col(), window.end_col())}) {
            for (int col = first; col < end; ++col) {
                const int from = stand_in(col, raster.cols, edges.cols);
                *at(col, row) = from < 0 ? nodata : *at(from, row);
            }
        }
    }
    for (int row = window.row; row < window.end_row(); ++row) {
        if (row >= filled.row && row < filled.end_row()) continue;
        if (const int from = stand_in(row, raster.rows, edges.rows); from < 0) {
            std::fill_n(at(window.col, row), window.cols, nodata);
        } else {
            std::copy_n(at(window.col, from), window.cols, at(window.col, row));
        }
    }
}

}  // namespace terracast::io
