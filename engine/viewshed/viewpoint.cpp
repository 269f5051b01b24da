#include "engine/viewshed/viewpoint.hpp"

namespace terracast::visibility {

kernels::Viewpoint viewpoint_at(const GroundFrame& frame, const ViewSettings& settings,
                                const SightOptions& options, Window extent) {
    const kernels::ViewLimits limits{.min_distance = settings.min_distance,
                                     .max_distance = settings.max_distance.value_or(infinity),
                                     .azimuth_start = settings.azimuth_start,
                                     .azimuth_end = settings.azimuth_end,
                                     .min_pitch = settings.min_pitch,
                                     .max_pitch = settings.max_pitch};
    const Window range = frame.window_within(limits.max_distance);
    return {.metric = frame.metric(),
            .targets = overlap(range, extent),
            .observer = frame.centre(),
            .eye_height = settings.observer_height,
            .target_height = settings.target_height.value_or(0),
            .drop_per_square_metre =
                options.curvature ? (1 - options.refraction) / (2 * frame.earth_radius()) : 0,
            .limits = limits,
            .r2_reach = farthest_step(frame.centre(), range)};
}

std::optional<std::string> set_on(float ground, kernels::Viewpoint& viewpoint,
                                  const ViewSettings& settings) {
    const std::optional<double> altitude = settings.observer_altitude;
    if (!altitude) return std::nullopt;
    if (static_cast<float>(*altitude) < ground) {
        return fmt::format("`observer_altitude` is {} m, below the ground there at {} m", *altitude,
                           ground);
    }
    viewpoint.eye_height = std::max(0.0, *altitude - ground);
    return std::nullopt;
}

}  // namespace terracast::visibility
