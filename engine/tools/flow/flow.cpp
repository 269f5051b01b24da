#include "engine/tools/flow/flow.hpp"

#include <numeric>

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/step_executor.hpp"
#include "engine/io/vector/contour.hpp"
#include "engine/tools/flow/flow_setup.hpp"
#include "engine/tools/flow/snapshots.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

using kernels::Sciddica;

double sum_of(const Grid<double>& values) {
    return std::accumulate(values.view().cells().begin(), values.view().cells().end(), 0.0);
}

/// Returns a mask that is 1 where the peak thickness is above the threshold.
Grid<std::uint8_t> covered_cells(const Grid<double>& peak, double threshold) {
    Grid<std::uint8_t> covered(peak.cols(), peak.rows());
    std::ranges::transform(peak.view().cells(), covered.view().data,
                           [&](double thickness) { return thickness > threshold ? 1 : 0; });
    return covered;
}

/// A flow's final state, on the cells that it reached. Use its grids only in Run::finish().
struct Deposit {
    Deposit(const kernels::SharedFlow& flow, bool with_arrivals, Progress& progress)
        : reached(flow.woken_cells(progress)),
          rest(flow.rest()),
          lost(sum_of(flow.values(Sciddica::lost, reached, progress))),
          thickness(flow.values(Sciddica::thickness, reached, progress)),
          peak(flow.values(Sciddica::peak, reached, progress)),
          arrival(with_arrivals ? flow.values(Sciddica::arrival, reached, progress)
                                : Grid<double>()) {}

    Window reached;
    std::optional<int> rest;
    double lost;
    Grid<double> thickness;
    Grid<double> peak;
    Grid<double> arrival;
};

/// A run that takes its snapshots on the way, if any are wanted.
class FlowWithSnapshots {
public:
    /// `snapshots` may be null.
    FlowWithSnapshots(kernels::SharedFlow& flow, slide::Snapshots* snapshots)
        : flow_(&flow), snapshots_(snapshots) {}

    int step() const { return flow_->step(); }
    std::optional<int> rest() const { return flow_->rest(); }

    void take_snapshot(Progress& progress) {
        if (snapshots_ == nullptr) return;
        const Window reached = flow_->woken_cells(progress);
        const Grid<double> thickness = flow_->values(Sciddica::thickness, reached, progress);
        snapshots_->add(
            rest().value_or(step()),
            SparseGrid<float>::of(thickness.view(), thickness.view() ? reached : Window{}));
    }

    void advance_to(int last, Progress& progress) {
        while (snapshots_ != nullptr && !rest() && snapshots_->due_after(step()) <= last) {
            flow_->advance_to(static_cast<int>(snapshots_->due_after(step())), progress);
            take_snapshot(progress);
        }
        flow_->advance_to(last, progress);
    }

    kernels::SavedState save(Progress& progress) const {
        kernels::SavedState state = flow_->save(progress);
        if (snapshots_ != nullptr) snapshots_->save(state);
        return state;
    }

    /// A checkpoint from release 0.1.0 has no snapshots, so those up to its step are taken again.
    void restore(const kernels::SavedState& state, Progress& progress) {
        if (snapshots_ != nullptr) {
            Progress uncounted([&](double /*share*/) { return progress.poll(), true; });
            advance_to(flow_->from_root(snapshots_->restore(state) ? 0 : state.step, progress),
                       uncounted);
        }
        flow_->restore(state, progress);
    }

private:
    kernels::SharedFlow* flow_;
    slide::Snapshots* snapshots_;
};

/// The bands to plan for, before the flow's last step is known.
int most_snapshots(const FlowOptions& options) {
    if (!options.steps) return slide::Snapshots::most_by_default;
    return options.snapshot_every ? 1 + divide_up(*options.steps, *options.snapshot_every)
                                  : std::min(1 + *options.steps, slide::Snapshots::most_by_default);
}

void write_snapshots(Run& run, const FlowOptions& options, const slide::FlowSetup& setup,
                     const slide::Snapshots& snapshots, Progress& progress) {
    std::vector<io::BandLabel> labels;
    for (const slide::Snapshots::Frame& frame : snapshots.frames()) {
        labels.push_back(
            io::snapshot_label(static_cast<int>(labels.size()), static_cast<int>(frame.time)));
    }
    io::RasterSink& bands =
        *slide::begin_bands(run, options.snapshots, setup.grid().part(setup.results()), labels);
    for (int band = 0; const slide::Snapshots::Frame& frame : snapshots.frames()) {
        const Grid<float> cells = setup.result(frame.thickness);
        bands.put(band++, cells.view(), progress);
    }
}

Grid<double> arrivals_of(Grid<double> steps, const Grid<std::uint8_t>& covered) {
    std::ranges::transform(
        steps.view().cells(), covered.view().cells(), steps.view().data,
        [](double step, int is_covered) { return is_covered != 0 ? step : std::nan(""); });
    return steps;
}

Features footprint_of(const Grid<std::uint8_t>& covered, const Georeference& place, double area,
                      double threshold, Progress& progress) {
    const io::Shape shape = io::outline_of(covered.view(), place.transform, progress);
    const std::size_t rows = shape ? 1 : 0;
    return {{{"threshold", std::vector(rows, threshold)}, {"area_m2", std::vector(rows, area)}},
            std::vector(rows, shape),
            place.crs.wkt()};
}

}  // namespace

Declaration declare(FlowOptions& options) {
    const Parameters own{
        {"output", "Final thickness", "Where the mass lies at the end.",
         bind::raster_output(options.output, "m", styles::thickness), Presence::required},
        {"peak_thickness", "Peak thickness",
         "The greatest in each cell, which shows the whole track.",
         bind::raster_output(options.peak_thickness, "m", styles::thickness), Presence::suggested},
        {"arrival_step", "Arrival step",
         "The step in which the flow first exceeds the threshold. It is not a time.",
         bind::raster_output(options.arrival_step, "", styles::arrival)},
        {"footprint", "Footprint",
         "A polygon of the cells where the flow ever exceeds the threshold.",
         bind::layer_output(options.footprint, Geometry::polygon, styles::footprint)},
        {"snapshots", "Snapshots",
         "The thickness at even steps, as bands that play in the temporal controller, an hour to a "
         "frame.",
         bind::raster_output(options.snapshots, "m", styles::thickness)},
        {"snapshot_every", "Steps between snapshots", "By default, as many as give about 25.",
         bind::integer(options.snapshot_every, "", {1, 10'000'000}), Presence::advanced},
    };
    return {
        .name = "flow",
        .label = "Flow",
        .group = std::string(slide::tool_group),
        .summary =
            "Simulates where a landslide's mass flows to, with the cellular automaton SciddicaT.",
        .help = std::string(slide::limits),
        .tags = {"landslide", "runout", "mudflow", "debris", "sciddica", "cellular automaton"},
        .example = {{"input", "hill.tif"},
                    {"source", "release.tif"},
                    {"friction_angle", "10"},
                    {"output", "deposit.tif"}},
        .parameters = slide::with_slide_parameters(options, own),
        .figures = {{"volume_released", "Volume released (m3)"},
                    {"volume_remaining", "Volume remaining (m3)"},
                    {"volume_lost", "Volume lost (m3)"},
                    {"steps_taken", "Steps taken", true},
                    {"at_rest", "Stopped at rest (1), or at the last step (0)", true},
                    {"footprint_m2", "Footprint (m2)"}},
    };
}

Summary flow(FlowOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    slide::settle_steps(options);
    slide::FlowSetup setup(run, options);
    const int steps = setup.most_steps();
    const int frames = options.snapshots ? most_snapshots(options) : 1;
    const kernels::StripAssignment strip = strip_of<Sciddica>(run, setup.grid().window());
    const slide::FlowSetup::Needs needs{
        .strip = strip.held(),
        .bands = frames,
        .returned_bands = 3 + (options.snapshots.in_memory ? frames : 0),
        .to_shrink = options.snapshot_every ? "raise `snapshot_every`, or " : ""};
    StepExecutor executor(run, setup.plan(needs), strip.layout.count(), steps,
                          setup.likely_steps());
    setup.read(needs, executor);

    const Georeference grid = setup.grid().part(setup.results());
    io::RasterSink* const final_band =
        run.begin(options.output, grid, {}, io::CellFormat::float64());
    io::RasterSink* const peak_band =
        run.begin(options.peak_thickness, grid, {}, io::CellFormat::float64());
    io::RasterSink* const arrival_band = run.begin(options.arrival_step, grid);

    std::optional<Deposit> deposit;
    slide::Snapshots snapshots({}, 0);
    executor.compute_steps([&](Device device, Progress& progress) {
        (progress.*
         (options.steps ? &Progress::expect : &Progress::expect_about))(setup.likely_steps());
        kernels::SharedFlow shared(setup.ground(), strip, device);
        shared.start(setup.rule_for(setup.usual_setting()), progress);
        snapshots = {options.snapshot_every, run.memory_limit(), options.steps};
        FlowWithSnapshots with_snapshots(shared, options.snapshots ? &snapshots : nullptr);
        with_snapshots.take_snapshot(progress);
        executor.advance(with_snapshots, progress);
        deposit.emplace(shared, static_cast<bool>(options.arrival_step), progress);
        with_snapshots.take_snapshot(progress);
        snapshots.finish();
    });

    return run.finish([&](Progress& progress) {
        Deposit& end = deposit.value();
        const Window reached = end.reached;
        const Grid<double>& peak = end.peak;
        const Grid<std::uint8_t> covered = covered_cells(peak, options.threshold);
        const auto sink = [&]<class T>(io::RasterSink* band, const Grid<double>& values,
                                       T elsewhere) {
            const Grid<T> cells = setup.result(values.view(), reached, elsewhere);
            band->put(0, cells.view(), progress);
        };
        if (options.snapshots) write_snapshots(run, options, setup, snapshots, progress);
        sink(final_band, end.thickness, 0.0);
        if (peak_band != nullptr) sink(peak_band, peak, 0.0);
        if (arrival_band != nullptr) {
            sink(arrival_band, arrivals_of(std::move(end.arrival), covered), nodata);
        }

        const double area =
            static_cast<double>(std::ranges::count(covered.view().cells(), 1)) * setup.cell_area();
        Results results{.figures = {{"volume_released", setup.volume()},
                                    {"volume_remaining", sum_of(end.thickness) * setup.cell_area()},
                                    {"volume_lost", end.lost * setup.cell_area()},
                                    {"steps_taken", end.rest.value_or(steps)},
                                    {"at_rest", end.rest ? 1 : 0},
                                    {"footprint_m2", area}}};
        setup.warn_of(end.rest ? 0 : 1,
                      setup.touches_boundary(peak.view(), reached, options.adherence) ? 1 : 0, 1);
        if (options.footprint) {
            results.outputs.push_back(
                {options.footprint, footprint_of(covered, setup.grid().part(reached), area,
                                                 options.threshold, progress)});
        }
        return results;
    });
}

}  // namespace terracast
