#include "tests/reference/viewshed.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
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

Viewshed::Passage Viewshed::passage(int col, int row, double wavelength) const {
    const int cols = col - observer_col;
    const int rows = row - observer_row;
    const double length = distance(cols, rows);
    const double top = ground.at(col, row) + target_height - drop(length);
    Passage found;
    for_each_crossing(surface, observer_col, observer_row, cols, rows, [&](double share, double z) {
        const double near = share * length;
        const double clearance = std::lerp(eye(), top, share) - (z - drop(near));
        found.clearance = std::min(found.clearance, clearance);
        found.fresnel_share =
            std::min(found.fresnel_share,
                     clearance / std::sqrt(wavelength * near * (length - near) / length));
        if (clearance < 0) found.first_blocker = std::min(found.first_blocker, near);
    });
    return found;
}

double Viewshed::area_along_rays(int directions) const {
    const double angle = 2 * std::numbers::pi / directions;
    double area = 0;
    for (int ray = 0; ray < directions; ++ray) {
        const double major =
            std::max(std::abs(std::sin(ray * angle)), std::abs(std::cos(ray * angle)));
        const double step = east_per_col / major;
        // So far along the ray that it ends on a cell, to within 1e-5 radians.
        constexpr int far = 50'000;
        const auto cols = static_cast<int>(std::lround(far * std::sin(ray * angle) / major));
        const auto rows = static_cast<int>(std::lround(-far * std::cos(ray * angle) / major));
        std::multimap<double, double> crossings;  // Heights, by the steps to them.
        for_each_crossing(surface, observer_col, observer_row, cols, rows,
                          [&](double share, double z) { crossings.emplace(share * far, z); });

        // In the outer half of an edge cell, the ground has that cell's height.
        for (int steps = 1; steps < std::max(surface.cols, surface.rows); ++steps) {
            const double col = observer_col + static_cast<double>(steps) * cols / far;
            const double row = observer_row + static_cast<double>(steps) * rows / far;
            const double z =
                surface.at(static_cast<int>(std::lround(col)), static_cast<int>(std::lround(row)));
            const bool is_outer =
                col < 0 || row < 0 || col > surface.cols - 1 || row > surface.rows - 1;
            if (is_outer && !std::isnan(z)) crossings.emplace(steps, z);
        }

        area += angle * step * step / 8;
        const auto slope_to = [&](double steps, double z) {
            return (z - drop(steps * step) - eye()) / (steps * step);
        };
        double last_sample = 0;
        for (const auto& [steps, z] : crossings) {
            if (std::abs(steps - std::round(steps)) > 1e-9 || steps < last_sample + 0.5 ||
                steps * step > max_distance) {
                continue;
            }
            last_sample = steps;
            const bool seen =
                std::all_of(crossings.begin(), crossings.upper_bound(steps - 1 + 1e-9),
                            [&](const auto& before) {
                                return slope_to(before.first, before.second) <=
                                       slope_to(steps, z + target_height) + 1e-9;
                            });
            if (seen) area += angle * steps * step * step;
        }
    }
    return area;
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
