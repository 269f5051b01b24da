#include "tests/reference/viewshed.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace terracast::reference {

namespace {

constexpr double lowest = -std::numeric_limits<double>::infinity();

double degrees(double radians) { return radians * 180 / std::numbers::pi; }

/// Calls `visit(share of the way, height)` at every known crossing strictly between two cells.
template <class Visit>
void for_each_crossing(const Heights& heights, int col, int row, int cols, int rows, Visit visit) {
    for (const bool column : {true, false}) {
        const int count = column ? cols : rows;
        const double sideways = column ? rows : cols;
        for (int i = 1; i < std::abs(count); ++i) {
            const int index = (column ? col : row) + (count > 0 ? i : -i);
            const double place = (column ? row : col) + i * sideways / std::abs(count);
            const double height = heights.on_line(column, index, place);
            if (!std::isnan(height)) visit(static_cast<double>(i) / std::abs(count), height);
        }
    }
}

}  // namespace

double Viewshed::distance(double cols, double rows) const {
    return std::hypot(cols * east_per_col + rows * east_per_row,
                      cols * north_per_col + rows * north_per_row);
}

double Viewshed::drop(double distance) const { return drop_per_square_metre * distance * distance; }

double Viewshed::eye() const { return ground.at(observer_col, observer_row) + eye_height; }

bool Viewshed::in_view(int col, int row) const {
    const int cols = col - observer_col;
    const int rows = row - observer_row;
    const double length = distance(cols, rows);
    if (std::isnan(ground.at(col, row)) || length < min_distance || length > max_distance) {
        return false;
    }
    const double top = ground.at(col, row) + target_height - drop(length);
    const double pitch = degrees(std::atan2(top - eye(), length));
    if (pitch < min_pitch || pitch > max_pitch) return false;

    const double azimuth = degrees(std::atan2(cols * east_per_col + rows * east_per_row,
                                              cols * north_per_col + rows * north_per_row));
    const double sector = std::fmod(azimuth_end - azimuth_start + 720, 360);
    return length == 0 || sector == 0 || std::fmod(azimuth - azimuth_start + 720, 360) <= sector;
}

double Viewshed::r3_margin(int col, int row) const {
    const int cols = col - observer_col;
    const int rows = row - observer_row;
    const double length = distance(cols, rows);
    if (length == 0) return lowest;
    double slope = lowest;
    for_each_crossing(surface, observer_col, observer_row, cols, rows, [&](double share, double z) {
        slope = std::max(slope, (z - drop(share * length) - eye()) / (share * length));
    });
    return eye() + slope * length + drop(length) - ground.at(col, row);
}

double Viewshed::source_margin(int col, int row) const {
    const int cols = col - observer_col;
    const int rows = row - observer_row;
    const double length = distance(cols, rows);
    const double top = ground.at(col, row) + target_height - drop(length);
    double source = lowest;
    for_each_crossing(surface, observer_col, observer_row, cols, rows, [&](double share, double z) {
        source = std::max(source, top + (z - drop(share * length) - top) / (1 - share));
    });
    return source - ground.at(observer_col, observer_row);
}

double Viewshed::r2_margin(int col, int row, int reach) const {
    const int cols = col - observer_col;
    const int rows = row - observer_row;
    const bool column = std::abs(cols) > std::abs(rows);
    const int forward = column ? cols : rows;
    const int steps = std::abs(forward);
    if (steps == 0) return lowest;

    // The line to the border that passes closest to the cell's centre.
    const double border = std::round(static_cast<double>(column ? rows : cols) * reach / steps);
    const double step_length = (column ? distance(std::copysign(reach, forward), border)
                                       : distance(border, std::copysign(reach, forward))) /
                               reach;
    const auto index = [&](int step) {
        return (column ? observer_col : observer_row) + (forward > 0 ? step : -step);
    };
    const auto place = [&](int step) {
        return (column ? observer_row : observer_col) + step * border / reach;
    };

    double slope = lowest;
    for (int step = 1; step < steps; ++step) {
        const double z = surface.on_line(column, index(step), place(step));
        const double length = step * step_length;
        if (!std::isnan(z)) slope = std::max(slope, (z - drop(length) - eye()) / length);
    }

    double z = ground.on_line(column, index(steps), place(steps));
    if (std::isnan(z)) {
        const int own = column ? row : col;
        const double miss = place(steps) - own;
        const double behind = ground.on_line(column, index(steps), own - std::copysign(1, miss));
        z = ground.at(col, row);
        if (!std::isnan(behind)) z += std::abs(miss) * (z - behind);
    }
    const double length = steps * step_length;
    return eye() + slope * length + drop(length) - z;
}

}  // namespace terracast::reference
