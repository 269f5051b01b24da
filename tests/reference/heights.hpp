#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace terracast::reference {

struct Heights {
    int cols = 0;
    int rows = 0;
    std::vector<double> values;

    /// NaN for nodata, and off the grid.
    double at(int col, int row) const {
        if (col < 0 || col >= cols || row < 0 || row >= rows) return std::nan("");
        return values[static_cast<std::size_t>(row) * cols + col];
    }

    /// The height on a column of centres (or on a row) at a fractional place along it.
    double on_line(bool column, int index, double place) const {
        const auto cell = [&](int i) { return column ? at(index, i) : at(i, index); };
        const int before = static_cast<int>(std::floor(place));
        const double share = place - before;
        return share == 0 ? cell(before) : (1 - share) * cell(before) + share * cell(before + 1);
    }
};

}  // namespace terracast::reference
