#include "engine/viewshed/viewpoint.hpp"

#include <cmath>

namespace terracast::visibility {

using kernels::Viewpoint;

namespace {

/// Cells that lines are interpolated from, beyond those that they pass over.
constexpr int line_margin = 2;

/// The cells that may be in range, whether the DEM has them or not.
Window range_of(const Viewpoint& viewpoint) {
    constexpr double farthest = 1 << 29;  // Beyond any raster, and twice it is still an int.
    const GridOffset reach =
        viewpoint.bend.reach_of(viewpoint.limits.max_distance, viewpoint.metric);
    const double most_cols = viewpoint.period > 0 ? viewpoint.period / 2.0 : farthest;
    const auto cells = [](double count, double most) {
        return static_cast<int>(std::clamp(count * (1 + 1e-6), 0.0, most));
    };
    const Cell before{cells(reach.cols - viewpoint.offset.cols, most_cols),
                      cells(reach.rows - viewpoint.offset.rows, farthest)};
    return {viewpoint.observer.col - before.col, viewpoint.observer.row - before.row,
            before.col + 1 + cells(reach.cols + viewpoint.offset.cols, most_cols),
            before.row + 1 + cells(reach.rows + viewpoint.offset.rows, farthest)};
}

/// Its targets, as they lie around the observer's own cell.
Window unwrapped_targets(const Viewpoint& viewpoint) {
    const Window range = range_of(viewpoint);
    const Window targets = viewpoint.targets;
    return viewpoint.period > 0 ? Window{range.col, targets.row, range.cols, targets.rows}
                                : targets;
}

}  // namespace

Viewpoint viewpoint_at(const GroundFrame& frame, const ViewSettings& settings,
                       const SightOptions& options, const Scenery& scenery, Window extent) {
    const kernels::ViewLimits limits{.min_distance = settings.min_distance,
                                     .max_distance = settings.max_distance.value_or(infinity),
                                     .azimuth_start = settings.azimuth_start,
                                     .azimuth_end = settings.azimuth_end,
                                     .min_pitch = settings.min_pitch,
                                     .max_pitch = settings.max_pitch};
    Viewpoint viewpoint{
        .metric = frame.metric(),
        .observer = frame.centre().cell,
        .eye_height = settings.observer_height,
        .target_height = settings.target_height.value_or(0),
        .drop_per_square_metre =
            options.curvature ? (1 - options.refraction) / (2 * frame.earth_radius()) : 0,
        .limits = limits,
        .offset = frame.centre().offset,
        .bend = frame.bend()};

    const Window all = scenery.grid().window();
    Window range = range_of(viewpoint);
    if (scenery.period() > 0 && (range.col < 0 || range.end_col() > all.cols)) {
        viewpoint.period = scenery.period();
        range = {0, range.row, all.cols, range.rows};
    }
    viewpoint.targets = overlap(range, extent);
    viewpoint.r2_reach = farthest_step(viewpoint.observer, overlap(range, all));
    return viewpoint;
}

Cell bulge_of(const Viewpoint& viewpoint, Window cells) {
    const Cell from = viewpoint.observer;
    const GridOffset reach{std::max(from.col - cells.col, cells.end_col() - from.col) + 0.5,
                           std::max(from.row - cells.row, cells.end_row() - from.row) + 0.5};
    const GroundMetric& metric = viewpoint.metric;
    const double longest = std::max(metric.offset(reach.cols, reach.rows).length(),
                                    metric.offset(reach.cols, -reach.rows).length());
    return longest > viewpoint.bend.straight_metres ? viewpoint.bend.bulge_within(reach) : Cell{};
}

Window ground_towards(const Viewpoint& viewpoint, Window tile) {
    const Window targets = overlap(viewpoint.targets, tile);
    if (targets.empty()) return {};
    Window ground = targets;
    for (const int turn : {0, -viewpoint.period, viewpoint.period}) {
        Viewpoint repeated = viewpoint;
        repeated.observer.col += turn;
        const Window seen = viewpoint.period > 0 ? overlap(range_of(repeated), targets) : targets;
        if (seen.empty()) continue;
        const Window lines = enclosing(seen, Window::of(repeated.observer));
        ground = enclosing(ground, lines.grown(bulge_of(repeated, seen)).grown(line_margin));
        if (viewpoint.period == 0) break;
    }
    return ground;
}

int reach_of(const Viewpoint& viewpoint) {
    const Window targets = unwrapped_targets(viewpoint);
    const Cell bulge = bulge_of(viewpoint, targets);
    return farthest_step(viewpoint.observer, targets) + std::max(bulge.col, bulge.row) +
           line_margin;
}

std::optional<std::string> set_on(Footing footing, Viewpoint& viewpoint,
                                  const ViewSettings& settings) {
    const std::optional<double> altitude = settings.observer_altitude;
    if (altitude && std::isnan(footing.ground)) {
        footing = {std::min(0.0F, static_cast<float>(*altitude)), 0};
    }
    viewpoint.ground = footing.ground;
    viewpoint.screening = footing.screening;
    if (!altitude) return std::nullopt;
    // The ground between centres is rounded up.
    if (std::nextafter(static_cast<float>(*altitude), infinity) < footing.ground) {
        return fmt::format("`observer_altitude` is {} m, below the ground there at {} m", *altitude,
                           footing.ground);
    }
    viewpoint.eye_height = std::max(0.0, *altitude - footing.ground);
    return std::nullopt;
}

bool stands_on_wall(Footing footing, const Viewpoint& viewpoint, const ViewSettings& settings) {
    constexpr double wall_gradient = 2;  // 63 degrees, which bare ground seldom reaches
    const double metres =
        viewpoint.metric.offset(viewpoint.offset.cols, viewpoint.offset.rows).length();
    return !settings.observer_altitude &&
           std::abs(footing.ground - footing.centre) > std::max(1.0, wall_gradient * metres);
}

ViewshedAlgorithm algorithm_for(ViewshedAlgorithm asked, std::span<const Viewpoint> viewpoints,
                                const Warn& warn) {
    if (asked == ViewshedAlgorithm::r3 || std::ranges::none_of(viewpoints, &Viewpoint::period)) {
        return asked;
    }
    warn("The range passes the DEM's seam, which r2 cannot, so the exact algorithm r3 is used.");
    return ViewshedAlgorithm::r3;
}

void check_lines(const GroundFrame& frame, const Viewpoint& viewpoint, ViewshedAlgorithm algorithm,
                 const Warn& warn) {
    frame.refuse_lines_past_a_pole(unwrapped_targets(viewpoint), viewpoint.limits.max_distance);
    if (algorithm == ViewshedAlgorithm::r2) {
        frame.check_straight_lines(viewpoint.targets, viewpoint.limits.max_distance, warn);
    } else {
        frame.check_geodesics(unwrapped_targets(viewpoint), viewpoint.limits.max_distance, warn);
    }
}

}  // namespace terracast::visibility
