#include "engine/tools/filters/window_outline.hpp"

#include <numbers>

namespace terracast::filters {

namespace {

constexpr double usual_radius_cells = 3;

/// Without it, UTM's scale of 0.9996 would drop the rim of a 150 m circle on 30 m cells. In
/// radians, it widens a wedge likewise.
constexpr double allowance = 1e-3;

}  // namespace

WindowOutline::WindowOutline(const FocalStatisticsOptions& options, const Warn& warn)
    : shape_(options.shape), is_in_metres_(options.radius.has_value()) {
    if (options.radius && options.radius_cells) {
        throw InputError("Give `radius` in metres or `radius_cells`, but not both.");
    }
    const double radius =
        options.radius.value_or(options.radius_cells.value_or(usual_radius_cells));
    const double stretch = 1 + (is_in_metres_ ? allowance : 1e-12);
    outer_ = stretch * radius;
    inner_ = stretch * options.inner_radius.value_or(0);
    if (shape_ == WindowShape::annulus && !options.inner_radius) {
        throw InputError("The `shape` annulus needs `inner_radius`.");
    }
    if (shape_ == WindowShape::annulus && inner_ >= outer_) {
        throw InputError("`inner_radius` must be less than the radius, which is {} {}.", radius,
                         is_in_metres_ ? "m" : "cells");
    }
    if (shape_ != WindowShape::annulus && options.inner_radius) {
        throw InputError("`inner_radius` needs the `shape` annulus.");
    }
    if (!has_direction() && !options.azimuths.empty()) {
        throw InputError("`azimuths` needs the `shape` wedge.");
    }
    if (options.percentile != FocalStatisticsOptions().percentile &&
        std::ranges::count(options.statistics, Statistic::percentile) == 0) {
        warn("`percentile` has no effect unless `statistics` has percentile.");
    }
    if (!has_direction()) return;
    if (options.azimuths.size() != 2 || options.azimuths[0] == options.azimuths[1] ||
        options.azimuths[0] - options.azimuths[1] == 360) {
        throw InputError(
            "The `shape` wedge needs two different `azimuths`, such as 315,45. It runs clockwise "
            "from the first to the second.");
    }
    constexpr double degree = std::numbers::pi / 180;
    const double apart = options.azimuths[1] - options.azimuths[0];
    const double half = (apart > 0 ? apart : apart + 360) / 2 * degree;
    const double middle = options.azimuths[0] * degree + half;
    bisector_ = {std::sin(middle), std::cos(middle)};
    least_cosine_ = half + allowance < std::numbers::pi ? std::cos(half + allowance) : -2;
}

GridOffset WindowOutline::reach_on(const GroundMetric& metric) const {
    if (!is_in_metres_) return {outer_, outer_};
    if (is_square()) return {outer_ / metric.per_col.length(), outer_ / metric.per_row.length()};
    return {metric.cols_within(outer_), metric.rows_within(outer_)};
}

bool WindowOutline::holds(Cell offset, GroundOffset way) const {
    if (is_square()) return true;
    const double metres_squared = way.east * way.east + way.north * way.north;
    const double squared = is_in_metres_
                               ? metres_squared
                               : 1.0 * offset.col * offset.col + 1.0 * offset.row * offset.row;
    if (squared > outer_ * outer_) return false;
    if (shape_ == WindowShape::annulus) return squared > inner_ * inner_;
    return !has_direction() || offset == Cell{} ||
           way.east * bisector_.east + way.north * bisector_.north >=
               least_cosine_ * std::sqrt(metres_squared);
}

}  // namespace terracast::filters
