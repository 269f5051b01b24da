#include "tests/reference/viewshed.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace terracast::reference {

namespace {

constexpr double lowest = -std::numeric_limits<double>::infinity();

double degrees(double radians) { return radians * 180 / std::numbers::pi; }

/// Calls `visit(share of the way, height)` at every known crossing strictly between the two.
template <class Visit>
void for_each_crossing(const Viewshed& view, int col, int row, Visit visit) {
    const std::vector<Waypoint> line{{view.observer_col, view.observer_row, 0},
                                     {1.0 * col, 1.0 * row, 1e6}};
    for (const Crossing& at : crossings_between(view.surface, line, &view.ground)) {
        visit(at.metres / 1e6, at.height);
    }
}

}  // namespace

double Viewshed::distance(double cols, double rows) const {
    return std::hypot(cols * east_per_col + rows * east_per_row,
                      cols * north_per_col + rows * north_per_row);
}

double Viewshed::drop(double distance) const { return drop_per_square_metre * distance * distance; }

double Viewshed::eye() const {
    return ground_height(ground, observer_col, observer_row) + eye_height;
}

double Viewshed::screening_at(int col, int row) const {
    const double top = surface.at(col, row) - ground.at(col, row);
    return top > 0 ? top : lowest;
}

bool Viewshed::in_view(int col, int row) const {
    const double cols = col - observer_col;
    const double rows = row - observer_row;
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
    const double cols = col - observer_col;
    const double rows = row - observer_row;
    const double length = distance(cols, rows);
    if (length == 0) return screening_at(col, row);
    double slope = lowest;
    for_each_crossing(*this, col, row, [&](double share, double z) {
        slope = std::max(slope, (z - drop(share * length) - eye()) / (share * length));
    });
    return std::max(eye() + slope * length + drop(length) - ground.at(col, row),
                    screening_at(col, row));
}

double Viewshed::source_margin(int col, int row) const {
    const double cols = col - observer_col;
    const double rows = row - observer_row;
    const double length = distance(cols, rows);
    const double top = ground.at(col, row) + target_height - drop(length);
    if (screening_at(col, row) > target_height) return std::nan("");
    double source = lowest;
    for_each_crossing(*this, col, row, [&](double share, double z) {
        source = std::max(source, top + (z - drop(share * length) - top) / (1 - share));
    });
    return std::max(source - (eye() - eye_height),
                    screening_at(static_cast<int>(std::lround(observer_col)),
                                 static_cast<int>(std::lround(observer_row))));
}

Viewshed::Passage Viewshed::passage(int col, int row, double wavelength) const {
    const double cols = col - observer_col;
    const double rows = row - observer_row;
    const double length = distance(cols, rows);
    const double top = ground.at(col, row) + target_height - drop(length);
    Passage found;
    for_each_crossing(*this, col, row, [&](double share, double z) {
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
        const double cols = std::sin(ray * angle) / major;
        const double rows = -std::cos(ray * angle) / major;
        const int far = std::max(surface.cols, surface.rows);
        // Their `metres` count steps.
        std::vector<Crossing> crossings = crossings_along(
            surface, {{observer_col, observer_row, 0},
                      {observer_col + far * cols, observer_row + far * rows, 1.0 * far}});
        const auto slope_to = [&](double steps, double z) {
            return (z - drop(steps * step) - eye()) / (steps * step);
        };

        area += angle * step * step / 8;
        for (int steps = 1; steps < far && steps * step <= max_distance; ++steps) {
            auto sample = std::ranges::find_if(crossings, [&](const Crossing& at) {
                return at.over != Crossing::Over::wall && std::abs(at.metres - steps) < 1e-7;
            });
            // Beside a void or the grid's edge, it has the height of the cell that it lies in.
            if (sample == crossings.end()) {
                const double z =
                    surface.at(static_cast<int>(std::lround(observer_col + steps * cols)),
                               static_cast<int>(std::lround(observer_row + steps * rows)));
                if (std::isnan(z)) continue;
                sample = crossings.insert(sample, {Crossing::Over::column, 1.0 * steps, z});
            }
            const bool seen = std::ranges::all_of(crossings, [&](const Crossing& at) {
                const double last = at.over == Crossing::Over::wall ? steps : steps - 1;
                return at.metres > last + 1e-7 ||
                       slope_to(at.metres, at.height) <=
                           slope_to(steps, sample->height + target_height) + 1e-9;
            });
            if (seen) area += angle * steps * step * step;
        }
    }
    return area;
}

double Viewshed::r2_margin(int col, int row, int reach) const {
    const auto first_col = static_cast<int>(observer_col);
    const auto first_row = static_cast<int>(observer_row);
    const int cols = col - first_col;
    const int rows = row - first_row;
    const bool column = std::abs(cols) > std::abs(rows);
    const int forward = column ? cols : rows;
    const int steps = std::abs(forward);
    if (steps == 0) return screening_at(col, row);

    // The line to the border that passes closest to the cell's centre.
    const double border = std::round(static_cast<double>(column ? rows : cols) * reach / steps);
    const double step_length = (column ? distance(std::copysign(reach, forward), border)
                                       : distance(border, std::copysign(reach, forward))) /
                               reach;
    const auto index = [&](int step) {
        return (column ? first_col : first_row) + (forward > 0 ? step : -step);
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
    return std::max(eye() + slope * length + drop(length) - z, screening_at(col, row));
}

}  // namespace terracast::reference
