#include "tests/reference/horizon.hpp"

#include <algorithm>
#include <numbers>

namespace terracast::reference {

namespace {

constexpr double pi = std::numbers::pi;
constexpr double degree = pi / 180;

/// A neighbour's height, or NaN if there is a wall between it and the cell.
double neighbour(const Lookout& from, int cols, int rows) {
    const auto at = [&](int times) {
        return from.heights->at(from.col + times * cols, from.row + times * rows);
    };
    const double run = std::hypot(cols * from.east_per_col + rows * from.east_per_row,
                                  cols * from.north_per_col + rows * from.north_per_row);
    const double own = std::atan2(at(1) - at(0), run) / degree;
    const double next =
        std::atan2(std::isnan(at(-1)) ? at(2) - at(1) : at(0) - at(-1), run) / degree;
    const bool goes_on = own > 0 ? next > from.wall_slope : next < -from.wall_slope;
    return std::abs(own) > from.wall_slope && !goes_on ? std::nan("") : at(1);
}

/// The rise for each column, or for each row.
double horn(const Lookout& from, bool along_rows) {
    double sum = 0;
    double weights = 0;
    for (const int side : {-1, 0, 1}) {
        const auto at = [&](int step) {
            return along_rows ? neighbour(from, step, side) : neighbour(from, side, step);
        };
        for (const double rise : {(at(1) - at(-1)) / 2, at(1) - at(0), at(0) - at(-1)}) {
            if (std::isnan(rise)) continue;
            sum += (2 - std::abs(side)) * rise;
            weights += 2 - std::abs(side);
            break;
        }
    }
    return weights > 0 ? sum / weights : 0;
}

}  // namespace

Plane Lookout::slope() const {
    const double area = east_per_col * north_per_row - north_per_col * east_per_row;
    const double per_col = horn(*this, true);
    const double per_row = horn(*this, false);
    const double east = (per_col * north_per_row - per_row * north_per_col) / area;
    const double north = (per_row * east_per_col - per_col * east_per_row) / area;
    return {std::atan(std::hypot(east, north)) / degree,
            std::fmod(std::atan2(-east, -north) / degree + 360, 360)};
}

std::pair<double, double> Lookout::cells_per_metre(double azimuth) const {
    const double area = east_per_col * north_per_row - north_per_col * east_per_row;
    const double east = std::sin(azimuth * degree);
    const double north = std::cos(azimuth * degree);
    return {(east * north_per_row - north * east_per_row) / area,
            (north * east_per_col - east * north_per_col) / area};
}

double Lookout::dip(double azimuth) const {
    const auto [cols, rows] = cells_per_metre(azimuth);
    const double length =
        std::min({max_distance, (cols < 0 ? col : heights->cols - 1 - col) / std::abs(cols),
                  (rows < 0 ? row : heights->rows - 1 - row) / std::abs(rows)});
    double last = heights->at(col, row);
    for (int eighth = 1; eighth <= 8; ++eighth) {
        const double ground =
            heights->at(static_cast<int>(std::lround(col + cols * length * eighth / 8)),
                        static_cast<int>(std::lround(row + rows * length * eighth / 8)));
        last = std::isnan(ground) ? last : ground;
    }
    const double above = std::fdim(heights->at(col, row) + receiver_height, std::max(last, 0.0));
    return -std::atan(2 * std::sqrt(above * drop_per_square_metre)) / degree;
}

Horizon Lookout::horizon(double azimuth) const {
    const auto [cols_per_metre, rows_per_metre] = cells_per_metre(azimuth);
    const double eye = heights->at(col, row) + receiver_height;

    const Waypoint start{1.0 * col, 1.0 * row, 0};
    const double across =
        std::hypot(heights->cols, heights->rows) / std::hypot(cols_per_metre, rows_per_metre);
    // Near a pole, the scale at the start says nothing of how far the grid goes.
    const double along_geodesic = std::isinf(max_distance) ? 1.5 * across : max_distance * 2;
    const double length =
        std::min(max_distance * (1 + 1e-9), earth != nullptr ? along_geodesic : across);
    const std::vector<Waypoint> path =
        earth != nullptr
            ? earth->path_along(start, azimuth, length)
            : std::vector{start,
                          {col + length * cols_per_metre, row + length * rows_per_metre, length}};

    double steepest = -std::numeric_limits<double>::infinity();
    Horizon highest;
    for (const Crossing& at : crossings_along(*heights, path)) {
        const double tangent = (at.height - eye) / at.metres - drop_per_square_metre * at.metres;
        if (tangent > steepest) {
            steepest = tangent;
            highest = {std::atan(tangent) / degree, at.metres};
        }
    }
    return highest;
}

SkyView Lookout::sky_view(int directions, Plane receiver) const {
    const double tilt = receiver.tilt * degree;
    SkyView sum;
    for (int i = 0; i < directions; ++i) {
        const double azimuth = 360.0 * i / directions;
        const Horizon found = horizon(azimuth);
        const double facing = std::cos((azimuth - receiver.azimuth) * degree);
        const double above_level = std::max(found.angle * degree, 0.0);
        const double h = std::max(above_level, std::atan(-std::tan(tilt) * facing));
        sum.tilted += std::cos(tilt) * std::pow(std::cos(h), 2) +
                      std::sin(tilt) * facing * (pi / 2 - h - std::sin(h) * std::cos(h));
        sum.horizontal += std::pow(std::cos(above_level), 2);
        sum.solid_angle += 1 - std::sin(above_level);
        sum.openness += 90 - (std::isnan(found.distance) ? 0 : found.angle);
    }
    return {std::clamp(sum.tilted / directions, 0.0, 1.0), sum.horizontal / directions,
            sum.solid_angle / directions, sum.openness / directions};
}

}  // namespace terracast::reference
