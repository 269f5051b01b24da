#include "kernels/visibility/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace terracast::kernels {

namespace {

GridDirection direction(double degrees) {
    const double radians = degrees * std::numbers::pi / 180;
    return {static_cast<float>(std::sin(radians)), static_cast<float>(std::cos(radians))};
}

float squared(double metres) {
    return metres < 1e18 ? static_cast<float>(metres * metres) : infinity;
}

FieldOfView field_of_view(const ViewLimits& limits) {
    constexpr double angle_slack = ViewLimits::angle_slack;
    const double sector = limits.sector();
    const float nearest = squared(limits.nearest());
    const float farthest = squared(limits.farthest());
    const bool has_angles = sector < 360 || limits.min_pitch > -90 || limits.max_pitch < 90;
    return {.is_whole = nearest == 0 && farthest == infinity && !has_angles,
            .min_distance_squared = nearest,
            .max_distance_squared = farthest,
            .has_angles = has_angles,
            .wide_sector = sector + 2 * angle_slack > 180,
            .azimuth_start = direction(limits.azimuth_start - angle_slack),
            .azimuth_end = direction(limits.azimuth_end + angle_slack),
            .min_pitch = limits.min_pitch > -90 ? direction(limits.min_pitch - angle_slack)
                                                : GridDirection{-1, 0},
            .max_pitch = limits.max_pitch < 90 ? direction(limits.max_pitch + angle_slack)
                                               : GridDirection{1, 0}};
}

}  // namespace

Scene make_scene(const DeviceDem& dem, const Viewpoint& viewpoint) {
    Bend bend = viewpoint.bend;
    if (!dem.projection()) bend.longest_metres = infinity;
    return {
        .ground = dem.ground(),
        .surface = dem.surface(),
        .cells = dem.cells(),
        .targets = viewpoint.targets,
        .observer = viewpoint.observer,
        .observer_cols = static_cast<float>(viewpoint.offset.cols),
        .observer_rows = static_cast<float>(viewpoint.offset.rows),
        .observer_ground = viewpoint.ground ? *viewpoint.ground : dem.height_at(viewpoint.observer),
        .observer_screening = viewpoint.screening,
        .eye_height = static_cast<float>(viewpoint.eye_height),
        .target_height = static_cast<float>(viewpoint.target_height),
        .drop_per_square_metre = static_cast<float>(viewpoint.drop_per_square_metre),
        .east_per_col = static_cast<float>(viewpoint.metric.per_col.east),
        .east_per_row = static_cast<float>(viewpoint.metric.per_row.east),
        .north_per_col = static_cast<float>(viewpoint.metric.per_col.north),
        .north_per_row = static_cast<float>(viewpoint.metric.per_row.north),
        .view = field_of_view(viewpoint.limits),
        .reach =
            std::max({1, viewpoint.r2_reach, farthest_step(viewpoint.observer, viewpoint.targets)}),
        .bend = bend,
        .projection = dem.projection(),
        .longitude = direction(viewpoint.longitude),
        .period = viewpoint.period};
}

}  // namespace terracast::kernels
