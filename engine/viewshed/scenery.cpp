#include "engine/viewshed/scenery.hpp"

#include "engine/io/align.hpp"

namespace terracast::visibility {

Scenery::Scenery(const SceneryOptions& options, Run& run)
    : heights_(options.screening_heights), screened_(options.screening) {
    readers_.reserve(2);
    readers_.emplace_back(options.input, io::RasterKeys{}, run.warn(), run.progress());
    if (screened_) {
        readers_.emplace_back(options.screening,
                              io::RasterKeys{"screening", "screening_z_unit", "screening_nodata"},
                              run.warn(), run.progress(), &dem());
    }
    grid_ = dem().georeference();
    for (const io::HeightReader& reader : readers_) {
        std::ranges::copy(reader.files(), std::back_inserter(files_));
    }
}

Window Scenery::window_of(const std::optional<Extent>& extent, const Warn& warn) const {
    return extent ? grid_.window_of(*extent, "extent", warn) : grid_.window();
}

void Scenery::read(Window window, Run& run) {
    window_ = window;
    ground_ = {window.cols, window.rows};
    run.read([&](Progress& progress) {
        progress.expect(window.size() * std::ssize(readers_));
        readers_.front().read({window.col, window.row}, ground_.view(), progress);
        if (!screened_) return;
        const bool absolute = heights_ == ScreeningHeights::absolute;
        surface_ =
            io::read_aligned(readers_.back(), grid_.part(window),
                             {absolute ? ground_.view() : GridView<float>{}}, progress, run.warn());
        stand_on_ground(surface_.view(), ground_.view(), heights_, run.warn());
    });
    readers_.clear();
}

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

std::optional<std::string> put_on_stage(kernels::Viewpoint& viewpoint, const ViewSettings& settings,
                                        const Scenery& scenery) {
    if (const std::optional<double> altitude = settings.observer_altitude) {
        const float ground = scenery.height_at(viewpoint.observer);
        if (static_cast<float>(*altitude) < ground) {
            return fmt::format("`observer_altitude` is {} m, below the ground there at {} m",
                               *altitude, ground);
        }
        viewpoint.eye_height = std::max(0.0, *altitude - ground);
    }
    viewpoint.targets = scenery.window().local(viewpoint.targets);
    viewpoint.observer = scenery.window().local(viewpoint.observer);
    return std::nullopt;
}

}  // namespace terracast::visibility
