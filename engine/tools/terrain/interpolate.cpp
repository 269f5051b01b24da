#include "engine/tools/terrain/interpolate.hpp"

#include <algorithm>
#include <cmath>

namespace terracast {

namespace {

/// The 2 x 2 block around a place, in metres above the place's own cell. Nodata where unknown.
struct Block {
    double next_col;
    double next_row;
    double opposite;
    double cols;  ///< The place's offset towards the neighbours, from 0 to 0.5 cells.
    double rows;

    double bilinear_rise() const {
        double rise = 0;
        double weights = (1 - cols) * (1 - rows);
        for (const auto& [height, weight] : {std::pair{next_col, cols * (1 - rows)},
                                             {next_row, (1 - cols) * rows},
                                             {opposite, cols * rows}}) {
            if (std::isnan(height)) continue;
            rise += weight * height;
            weights += weight;
        }
        return rise / weights;
    }

    /// Returns the ground's height above the place's own cell. A diagonal that sight lines meet as
    /// a wall is the ridge between two plane triangles, since a bilinear saddle would put an eye on
    /// that ridge below it.
    double rise() const {
        if (std::isnan(next_col + next_row + opposite)) return bilinear_rise();
        if (std::min(next_col, next_row) > std::max(0.0, opposite)) {
            return cols * next_col + rows * next_row;
        }
        if (std::max(next_col, next_row) < std::min(0.0, opposite)) {
            return std::min(cols, rows) * opposite +
                   std::abs(cols - rows) * (cols > rows ? next_col : next_row);
        }
        return bilinear_rise();
    }
};

}  // namespace

float interpolated_height(GridView<const float> heights, Position place) {
    const auto [cols, rows] = place.offset;
    const double own = heights[place.cell];
    const auto above_own = [&](int col, int row) {
        const Cell cell{place.cell.col + (cols < 0 ? -col : col),
                        place.cell.row + (rows < 0 ? -row : row)};
        return heights.window().contains(cell) ? heights[cell] - own : std::nan("");
    };
    const Block block{above_own(1, 0), above_own(0, 1), above_own(1, 1), std::abs(cols),
                      std::abs(rows)};
    // Rounded up, so that an eye on the ground is never below it.
    const double exact = own + block.rise();
    const auto height = static_cast<float>(exact);
    return height < exact ? std::nextafter(height, infinity) : height;
}

}  // namespace terracast
