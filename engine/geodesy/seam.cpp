#include "engine/geodesy/seam.hpp"

#include <cmath>

namespace terracast {

int period_of(const Georeference& grid) {
    const GeoTransform& map = grid.transform;
    if (!grid.crs.is_on_globe() || map.y_per_col != 0 || grid.cols < 8) return 0;
    const double width = grid.cols * std::abs(map.x_per_col);
    if (!grid.crs.is_geographic() &&
        width * grid.crs.horizontal_unit().metres < grid.crs.ellipsoid().equatorial_radius) {
        return 0;
    }

    // In degrees and in cylindrical projections, every row is a parallel with the same even steps.
    const Transformation to_degrees(grid.crs, grid.crs.longitude_latitude());
    const int quarter = grid.cols / 4;
    double period = 0;
    for (const double row : {0.3 * grid.rows, 0.6 * grid.rows}) {
        const auto west = to_degrees(map.to_map(quarter, row));
        const auto east = to_degrees(map.to_map(2 * quarter, row));
        if (!west || !east || std::abs(east->y - west->y) > 1e-9) return 0;
        const double cols = 360.0 * quarter / std::abs(std::remainder(east->x - west->x, 360));
        if (period == 0) period = std::round(cols);
        // Cell sizes are often stored with few digits.
        if (!(std::abs(cols - period) < 0.05)) return 0;
    }
    return period <= grid.cols && period >= 0.75 * grid.cols ? static_cast<int>(period) : 0;
}

std::vector<SeamSide> sides_of(Window window, int cols, int period) {
    std::vector<SeamSide> sides;
    const auto add = [&](int first, int count, int shift) {
        const Window part = overlap(window, {first, window.row, count, window.rows});
        if (!part.empty()) {
            sides.push_back({part, {part.col + shift, part.row, part.cols, part.rows}});
        }
    };
    add(-period, period, period);
    add(0, cols, 0);
    add(cols, period, -period);
    return sides;
}

Window within_grid(Window window, Window grid, int period) {
    return overlap(window, grid.grown(Cell{period / 2 + std::min(period / 2, 4), 0}));
}

}  // namespace terracast
