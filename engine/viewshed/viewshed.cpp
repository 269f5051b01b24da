#include "engine/viewshed/viewshed.hpp"

#include <tbb/parallel_for.h>

#include <atomic>
#include <cmath>

#include "engine/catalogue/run.hpp"
#include "engine/geodesy/ground_frame.hpp"
#include "engine/io/align.hpp"
#include "engine/io/height_reader.hpp"

namespace terracast {

namespace {

namespace verdict = kernels::verdict;

/// The parts of the DEM that a run touches.
struct Layout {
    Cell observer;
    Window range;    ///< Around the observer.
    Window results;  ///< What the outputs cover.
    Window targets;  ///< Their part within the range, which is computed.
    Window ground;   ///< What the lines to the targets pass over, which is read.
};

kernels::ViewLimits limits_of(const ViewshedOptions& options) {
    const kernels::ViewLimits limits{.min_distance = options.min_distance,
                                     .max_distance = options.max_distance.value_or(infinity),
                                     .azimuth_start = options.azimuth_start,
                                     .azimuth_end = options.azimuth_end,
                                     .min_pitch = options.min_pitch,
                                     .max_pitch = options.max_pitch};
    if (limits.min_distance > limits.max_distance) {
        throw InputError("`min_distance` ({} m) is beyond `max_distance` ({} m).",
                         limits.min_distance, limits.max_distance);
    }
    if (limits.min_pitch > limits.max_pitch) {
        throw InputError("`min_pitch` ({}) is above `max_pitch` ({}).", limits.min_pitch,
                         limits.max_pitch);
    }
    return limits;
}

Layout lay_out(const ViewshedOptions& options, const Georeference& dem, Cell observer, Window range,
               const Warn& warn) {
    const Window extent =
        options.extent ? dem.window_of(*options.extent, "extent", warn) : dem.window();
    const Window targets = overlap(extent, range);
    if (targets.empty()) throw InputError("All of `extent` is beyond `max_distance`.");
    // R2's lines pass beside the targets, and are interpolated from one cell farther.
    const Window ground = overlap(enclosing(targets, Window::of(observer)).grown(1), dem.window());
    return {observer, range, options.crop ? targets : extent, targets, ground};
}

Plan plan_for(const ViewshedOptions& options, const Layout& layout) {
    const kernels::ViewshedShape shape{
        .ground = layout.ground,
        .targets = layout.targets,
        .algorithm = options.algorithm,
        .screening = static_cast<bool>(options.screening),
        .required_height = static_cast<bool>(options.required_height),
        .source_height = static_cast<bool>(options.source_height)};
    const std::size_t returned_per_cell = (options.output.in_memory ? 1 : 0) +
                                          (options.required_height.in_memory ? sizeof(float) : 0) +
                                          (options.source_height.in_memory ? sizeof(float) : 0);
    return {
        .reach = layout.ground,
        .results = layout.results,
        .returned_bytes = layout.results == layout.targets
                              ? 0
                              : returned_per_cell * static_cast<std::size_t>(layout.results.size()),
        .work = {kernels::viewshed_bytes(shape), kernels::viewshed_cpu_seconds(shape)},
        .to_shrink = "set a shorter `max_distance` with `crop`, or a smaller `extent`"};
}

/// Above the observer's ground, which must be known.
double eye_height(const ViewshedOptions& options, const Point& observer, const Georeference& dem,
                  float ground) {
    if (std::isnan(ground)) {
        throw InputError("`observer` {:.120} stands on nodata in the DEM, which covers {}.",
                         to_text(observer), dem.describe());
    }
    if (!options.observer_altitude) return options.observer_height;
    if (static_cast<float>(*options.observer_altitude) < ground) {
        throw InputError("`observer_altitude` is {} m, below the ground there at {} m.",
                         *options.observer_altitude, ground);
    }
    return std::max(0.0, *options.observer_altitude - ground);
}

std::map<std::string, double> figures_of(GridView<const std::uint8_t> verdicts, double cell_area) {
    std::atomic<std::int64_t> seen = 0;
    std::atomic<std::int64_t> hidden = 0;
    tbb::parallel_for(0, verdicts.rows, [&](int row) {
        int seen_here = 0;
        int hidden_here = 0;
        for (const std::uint8_t cell : std::span(verdicts.row(row), verdicts.cols)) {
            seen_here += cell == verdict::seen ? 1 : 0;
            hidden_here += cell == verdict::hidden ? 1 : 0;
        }
        seen += seen_here;
        hidden += hidden_here;
    });
    return {{"seen_cells", seen},
            {"hidden_cells", hidden},
            {"seen_km2", static_cast<double>(seen) * cell_area / 1e6}};
}

}  // namespace

Summary viewshed(ViewshedOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    const kernels::ViewLimits limits = limits_of(options);
    const Point observer = options.observer.value_or(Point{});  // It is required.

    io::HeightReader dem(options.input, {}, run.warn(), run.progress());
    std::optional<io::HeightReader> screening;
    if (options.screening) {
        screening.emplace(options.screening,
                          io::RasterKeys{"screening", "screening_z_unit", "screening_nodata"},
                          run.warn(), run.progress(), &dem);
    }

    const Georeference& grid = dem.georeference();
    const Cell observer_cell = grid.cell_at(observer, "observer");
    const GroundFrame frame(grid, observer_cell);
    const Layout layout =
        lay_out(options, grid, observer_cell, frame.window_within(limits.max_distance), run.warn());

    Plan plan = plan_for(options, layout);
    plan.input_files = dem.files();
    if (screening) std::ranges::copy(screening->files(), std::back_inserter(plan.input_files));
    run.plan(plan);
    frame.check_straight_lines(layout.targets, limits.max_distance, run.warn());

    Grid<float> ground(layout.ground.cols, layout.ground.rows);
    Grid<float> surface;
    run.read([&](Progress& progress) {
        progress.expect(layout.ground.size() * (screening ? 2 : 1));
        dem.read({layout.ground.col, layout.ground.row}, ground.view(), progress);
        if (!screening) return;
        const bool absolute = options.screening_heights == ScreeningHeights::absolute;
        surface =
            io::read_aligned(*screening, grid.part(layout.ground),
                             {absolute ? ground.view() : GridView<float>{}}, progress, run.warn());
        stand_on_ground(surface.view(), ground.view(), options.screening_heights, run.warn());
    });

    const Cell eye = layout.ground.local(layout.observer);
    const kernels::ViewshedJob job{
        .ground = ground.view(),
        .screening = surface.view(),
        .metric = frame.metric(),
        .targets = layout.ground.local(layout.targets),
        .observer = eye,
        .eye_height = eye_height(options, observer, grid, ground[eye]),
        .target_height = options.target_height,
        .drop_per_square_metre =
            options.curvature ? (1 - options.refraction) / (2 * frame.earth_radius()) : 0,
        .limits = limits,
        .algorithm = options.algorithm,
        .r2_reach = farthest_step(layout.observer, layout.range)};
    if (screening && surface[eye] > ground[eye] + job.eye_height) {
        run.warn()(fmt::format("The eye is inside the screening, which stands {:.1f} m high there.",
                               surface[eye] - ground[eye]));
    }

    const auto heights_if = [&](const RasterOutput& wanted) {
        return wanted ? Grid<float>(layout.targets.cols, layout.targets.rows) : Grid<float>();
    };
    Grid<std::uint8_t> verdicts(layout.targets.cols, layout.targets.rows);
    Grid<float> required_height = heights_if(options.required_height);
    Grid<float> source_height = heights_if(options.source_height);
    std::map<std::string, double> figures;
    run.compute([&](Device device, Progress& progress) {
        kernels::viewshed(job, {verdicts.view(), required_height.view(), source_height.view()},
                          device, progress);
        figures = figures_of(verdicts.view(), job.metric.cell_area());
    });
    if (figures["seen_cells"] + figures["hidden_cells"] == 0) {
        run.warn()("No cell with a height lies within the limits of distance, azimuth and pitch.");
    }

    const auto placed = [&](const auto& cells, double void_value) {
        return io::PartialRaster::of(cells, void_value, grid, layout.targets, layout.results);
    };
    return run.finish({{options.output, placed(verdicts, verdict::unknown)},
                       {options.required_height, placed(required_height, nodata)},
                       {options.source_height, placed(source_height, nodata)}},
                      figures);
}

}  // namespace terracast
