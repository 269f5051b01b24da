#include "tests/reference/convolution.hpp"

#include <algorithm>

namespace terracast::reference {

namespace {

/// Folds an index back until it is on the axis. With "shrink" it stays where it is.
int folded(int index, int count, std::string_view edge) {
    while (edge != "shrink" && (index < 0 || index >= count)) {
        if (edge == "wrap") {
            index += index < 0 ? count : -count;
        } else if (edge == "mirror" && count > 1) {
            index = index < 0 ? -index : 2 * (count - 1) - index;
        } else {
            index = index < 0 ? 0 : count - 1;
        }
    }
    return index;
}

}  // namespace

Heights convolved(const Heights& cells, const Heights& matrix, std::string_view edge,
                  std::string_view holes, bool normalise) {
    if (std::ranges::min(matrix.values) < 0) {
        holes = "spread";
        if (edge == "shrink") edge = "nearest";
    }
    const auto value_at = [&](int col, int row) {
        double sum = 0;
        double weights = 0;
        int used = 0;
        for (int j = 0; j < matrix.rows; ++j) {
            for (int i = 0; i < matrix.cols; ++i) {
                const int x = folded(col + i - matrix.cols / 2, cells.cols, edge);
                const int y = folded(row + j - matrix.rows / 2, cells.rows, edge);
                const bool is_outside = x < 0 || x >= cells.cols || y < 0 || y >= cells.rows;
                if (is_outside || matrix.at(i, j) == 0) continue;
                if (std::isnan(cells.at(x, y)) && holes != "spread") continue;
                sum += matrix.at(i, j) * cells.at(x, y);
                weights += matrix.at(i, j);
                ++used;
            }
        }
        if (used == 0 || (std::isnan(cells.at(col, row)) && holes != "fill")) return std::nan("");
        return normalise && weights != 0 ? sum / weights : sum;
    };
    Heights result{cells.cols, cells.rows, {}};
    for (int row = 0; row < cells.rows; ++row) {
        for (int col = 0; col < cells.cols; ++col) result.values.push_back(value_at(col, row));
    }
    return result;
}

}  // namespace terracast::reference
