// The part of a tile that one thread takes at a time.
#pragma once

#include <cmath>

#include "kernels/focal/results.hpp"

namespace terracast::kernels {

struct FocalPatch {
    static constexpr int most_cols = 256;
    static constexpr int most_rows = 64;

    const FocalTile& input;
    Window cells;
    Window held;                       ///< With the halo that its own windows need.
    std::vector<FocalRegion> regions;  ///< Cut to `cells`.
    Progress& progress;

    const double& at(Cell cell) const { return input.cells[input.held.local(cell)]; }

    /// Returns a cell's index in an array that covers `held`.
    int index_of(Cell cell) const {
        return (cell.row - held.row) * held.cols + cell.col - held.col;
    }

    /// Returns `map(value, cell)` for each cell of `held`.
    template <class Map>
    std::vector<double> mapped(Map map) const {
        std::vector<double> values(held.size());
        for (int row = held.row; row < held.end_row(); ++row) {
            const double* const from = &at({held.col, row});
            double* const to = &values[index_of({held.col, row})];
            for (int col = 0; col < held.cols; ++col) {
                to[col] = map(from[col], Cell{held.col + col, row});
            }
        }
        return values;
    }
};

}  // namespace terracast::kernels
