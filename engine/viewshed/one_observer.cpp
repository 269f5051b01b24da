#include "engine/viewshed/one_observer.hpp"

#include <tbb/parallel_for.h>

#include <atomic>
#include <cmath>

namespace terracast::visibility {

namespace {

namespace verdict = kernels::verdict;

/// The parts of the DEM that a run touches.
struct Layout {
    Window results;  ///< What the outputs cover.
    Window targets;  ///< Their part within the range, which is computed.
    Window ground;   ///< What the lines to the targets pass over, if it is still to be read.
};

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

Summary view_from_one(const ViewshedOptions& options, Scenery& scenery,
                      const kernels::Stage* prepared, Run& run) {
    if (const auto contradiction = contradiction_in(options)) {
        throw InputError("{}.", *contradiction);
    }
    const Georeference& grid = scenery.grid();
    const Point observer = options.observer.value_or(Point{});  // It is required.
    const Cell cell = grid.cell_at(observer, "observer");
    const GroundFrame frame(grid, cell);
    const Window extent = scenery.window_of(options.extent, run.warn());
    kernels::Viewpoint viewpoint = viewpoint_at(frame, options, options, extent);
    if (viewpoint.targets.empty()) throw InputError("All of `extent` is beyond `max_distance`.");
    const Layout layout{options.crop ? viewpoint.targets : extent, viewpoint.targets,
                        prepared != nullptr
                            ? Window{}
                            : scenery.with_margin(enclosing(viewpoint.targets, Window::of(cell)))};

    Plan plan = plan_for(options, layout);
    plan.input_files = scenery.files();
    run.plan(plan);
    frame.check_straight_lines(layout.targets, viewpoint.limits.max_distance, run.warn());
    if (prepared == nullptr) scenery.read(layout.ground, run);

    if (std::isnan(scenery.height_at(cell))) {
        throw InputError("`observer` {:.120} stands on nodata in the DEM, which covers {}.",
                         to_text(observer), grid.describe());
    }
    if (const auto fault = put_on_stage(viewpoint, options, scenery)) {
        throw InputError("{}.", *fault);
    }
    if (scenery.screening_at(cell) > viewpoint.eye_height) {
        run.warn()(fmt::format("The eye is inside the screening, which stands {:.1f} m high there.",
                               scenery.screening_at(cell)));
    }

    Grid<std::uint8_t> verdicts(layout.targets.cols, layout.targets.rows);
    Grid<float> required_height = grid_for(options.required_height, layout.targets);
    Grid<float> source_height = grid_for(options.source_height, layout.targets);
    std::map<std::string, double> figures;
    run.compute([&](Device device, Progress& progress) {
        const auto look_from = [&](const kernels::Stage& stage) {
            kernels::viewshed(stage, viewpoint, options.algorithm,
                              {verdicts.view(), required_height.view(), source_height.view()},
                              progress);
        };
        if (prepared != nullptr) {
            look_from(*prepared);
        } else {
            look_from(
                scenery.stage(options.algorithm == ViewshedAlgorithm::r3 || options.source_height,
                              device, progress));
        }
        figures = figures_of(verdicts.view(), viewpoint.metric.cell_area());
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

}  // namespace terracast::visibility
