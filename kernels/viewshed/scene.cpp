#include "kernels/viewshed/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace terracast::kernels {

namespace {

/// Limits are inclusive: rounding must not push out a cell that lies right on one.
constexpr double distance_slack = 2e-7;
constexpr double angle_slack = 2e-5;  // degrees

GridDirection direction(double degrees) {
    const double radians = degrees * std::numbers::pi / 180;
    return {static_cast<float>(std::sin(radians)), static_cast<float>(std::cos(radians))};
}

float squared(double metres) {
    return metres < 1e18 ? static_cast<float>(metres * metres) : infinity;
}

FieldOfView field_of_view(const ViewLimits& limits) {
    double sector = std::fmod(limits.azimuth_end - limits.azimuth_start, 360);
    if (sector <= 0) sector += 360;
    return {.min_distance_squared = squared(limits.min_distance * (1 - distance_slack)),
            .max_distance_squared = squared(limits.max_distance * (1 + distance_slack)),
            .has_angles = sector < 360 || limits.min_pitch > -90 || limits.max_pitch < 90,
            .wide_sector = sector + 2 * angle_slack > 180,
            .azimuth_start = direction(limits.azimuth_start - angle_slack),
            .azimuth_end = direction(limits.azimuth_end + angle_slack),
            .min_pitch = limits.min_pitch > -90 ? direction(limits.min_pitch - angle_slack)
                                                : GridDirection{-1, 0},
            .max_pitch = limits.max_pitch < 90 ? direction(limits.max_pitch + angle_slack)
                                               : GridDirection{1, 0}};
}

}  // namespace

Scene make_scene(const ViewshedJob& job) {
    return {.ground = job.ground,
            .surface = job.screening ? job.screening : job.ground,
            .targets = job.targets,
            .observer = job.observer,
            .observer_ground = job.ground[job.observer],
            .eye_height = static_cast<float>(job.eye_height),
            .target_height = static_cast<float>(job.target_height),
            .drop_per_square_metre = static_cast<float>(job.drop_per_square_metre),
            .east_per_col = static_cast<float>(job.metric.per_col.east),
            .east_per_row = static_cast<float>(job.metric.per_row.east),
            .north_per_col = static_cast<float>(job.metric.per_col.north),
            .north_per_row = static_cast<float>(job.metric.per_row.north),
            .view = field_of_view(job.limits),
            .algorithm = job.algorithm,
            .reach = std::max({1, job.r2_reach, farthest_step(job.observer, job.targets)})};
}

}  // namespace terracast::kernels
