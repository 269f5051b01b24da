#include "engine/terrain/interpolate.hpp"

#include <cmath>

namespace terracast {

float interpolated_height(GridView<const float> heights, Position place) {
    const auto [cols, rows] = place.offset;
    const double own = heights[place.cell];
    double rise = 0;
    double weights = 0;
    for (const Cell step : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
        const Cell cell{place.cell.col + (cols < 0 ? -step.col : step.col),
                        place.cell.row + (rows < 0 ? -step.row : step.row)};
        if (!heights.window().contains(cell) || std::isnan(heights[cell])) continue;
        const double weight =
            std::abs(1 - step.col - std::abs(cols)) * std::abs(1 - step.row - std::abs(rows));
        rise += weight * (heights[cell] - own);
        weights += weight;
    }
    // Rounded up, so that an eye on the ground is never below it.
    const double exact = own + rise / weights;
    const auto height = static_cast<float>(exact);
    return height < exact ? std::nextafter(height, infinity) : height;
}

}  // namespace terracast
