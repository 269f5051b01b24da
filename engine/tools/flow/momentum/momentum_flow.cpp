#include "engine/tools/flow/momentum/momentum_flow.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/step_executor.hpp"
#include "engine/tools/flow/momentum/batches.hpp"
#include "engine/tools/flow/momentum/maps.hpp"
#include "engine/tools/flow/momentum/single_run.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace momentum {
namespace {

constexpr std::size_t most_gauges = 1000;

void settle_outputs(MomentumFlowOptions& options) {
    if (options.zone_levels.empty()) {
        options.zone_levels = options.material == Material::snow ? std::vector{1.0, 10.0, 30.0}
                                                                 : std::vector{0.5, 2.0};
    }
    if (std::ranges::adjacent_find(options.zone_levels, std::greater_equal()) !=
            options.zone_levels.end() ||
        options.zone_levels.size() > 4) {
        throw InputError("`zone_levels` must be up to four rising numbers, such as 1,10,30.");
    }
    if ((options.profile || options.plot) && options.path.empty()) {
        throw InputError("`profile` and `plot` need `path`.");
    }
    if (static_cast<bool>(options.gauges) != static_cast<bool>(options.gauge_series)) {
        throw InputError("`gauges` and the output `gauge_series` go together.");
    }
    if (options.separate_events && (options.snapshots || options.gauges)) {
        throw InputError(
            "Separate events have no common time, so they cannot give `snapshots` or "
            "`gauge_series`.");
    }
}

std::int64_t bands_in_memory(const MomentumFlowOptions& options) {
    return std::ranges::count_if(
        std::array{&options.output, &options.final_thickness, &options.peak_speed,
                   &options.peak_pressure, &options.arrival_time},
        [](const RasterOutput* each) { return each->in_memory; });
}

/// The flow, or all the events together.
struct Simulated {
    Outcome outcome;
    RunTable runs;
    std::vector<int> rows;  ///< Of the events in `source`
    std::vector<std::string> names;
    std::vector<io::Shape> footprints;
    std::optional<slide::Snapshots> snapshots;
    Table gauge_series;
};

std::vector<io::PlacedPoint> gauges_of(Run& run, const MomentumFlowOptions& options, Bed& bed) {
    if (!options.gauges) return {};
    io::PlacedPoints gauges(options.gauges, "gauges", bed.grid(), bed.grid().window(),
                            run.inputs());
    if (gauges.all().size() > most_gauges) {
        throw InputError("`gauges` has {} points, and the limit is {}.", gauges.all().size(),
                         most_gauges);
    }
    gauges.keep_on_ground(values_of(
        gauges.all(), [&](const io::PlacedPoint& each) { return bed.height_at(each.cell); }));
    return gauges.all();
}

Simulated run_as_one(Run& run, const MomentumFlowOptions& options, Scenario& scenario) {
    const std::vector<io::PlacedPoint> gauges = gauges_of(run, options, scenario.bed());
    const kernels::stencil::Partition partition = partition_of(run, scenario.bed().grid().window());
    const int seconds = static_cast<int>(scenario.duration()) + 1;
    StepExecutor executor(run, scenario.plan(1, bands_in_memory(options)), partition.count(),
                          seconds, std::max(1, seconds - 1));
    scenario.read(1, {}, executor);
    Simulated simulated;
    executor.compute_steps([&](Device device, Progress& progress) {
        progress.expect(seconds);
        if (options.snapshots) {
            simulated.snapshots.emplace(options.snapshot_every, run.memory_limit());
        }
        try {
            SingleRun flow(scenario, simulated.snapshots ? &*simulated.snapshots : nullptr, gauges,
                           partition, device, progress);
            executor.advance(flow, progress);
            simulated.outcome = flow.finish(progress);
            simulated.gauge_series = flow.gauge_series();
        } catch (const kernels::stencil::OutOfRoom&) {
            throw scenario.out_of_room();
        }
    });
    return simulated;
}

void note_run(const Outcome& outcome, const MomentumFlowOptions& options, Scenario& scenario,
              Simulated& simulated, Progress& progress) {
    simulated.runs.add(outcome, scenario);
    if (!options.footprint) return;
    simulated.footprints.push_back(outline_of(
        cells_above(outcome.peak_thickness, options.threshold), scenario.bed().grid(), progress));
}

Simulated run_as_events(Run& run, const MomentumFlowOptions& options, Scenario& scenario) {
    const std::vector<slide::Release::Part> events = scenario.events();
    const auto count = static_cast<int>(events.size());
    BatchExecutor executor(run, scenario.plan(count, bands_in_memory(options)), count);
    scenario.read(count, events, executor);
    const Members members{[&](int /*event*/) { return usual_setting(options); },
                          [&](int event) { return scenario.depths_of(events[event]); },
                          [&](int event) {
                              return fmt::format("The event in row {} of `source`",
                                                 events[event].row);
                          },
                          true};
    Simulated simulated{.rows = values_of(events, &slide::Release::Part::row),
                        .names = values_of(events, &slide::Release::Part::name)};
    run_members(executor, scenario, members, [&](const Outcome& outcome) {
        simulated.outcome.include(outcome);
        note_run(outcome, options, scenario, simulated, run.progress());
    });
    return simulated;
}

void write_rasters(Run& run, const MomentumFlowOptions& options, Scenario& scenario,
                   const Simulated& simulated, Progress& progress) {
    const Outcome& outcome = simulated.outcome;
    const SparseGrid<float> pressures = pressures_of(outcome.peak_speed, density_of(options));
    Rasters rasters(run, scenario, outcome.peak_thickness);
    const auto begin = [&](const RasterOutput& output) {
        return run.begin(output, rasters.grid());
    };
    rasters.add(begin(options.output), 0, outcome.peak_thickness);
    rasters.add(begin(options.final_thickness), 0, outcome.final_thickness);
    rasters.add(begin(options.peak_speed), 0, outcome.peak_speed);
    rasters.add(begin(options.peak_pressure), 0, pressures);
    rasters.add(begin(options.arrival_time), 0, outcome.arrival,
                [](float time) { return time > 0 ? std::round(1000 * time) / 1000 : nodata; });
    if (simulated.snapshots) {
        io::RasterSink* const bands = slide::begin_bands(run, options.snapshots, rasters.grid(),
                                                         simulated.snapshots->labels_in_seconds());
        for (int band = 0; const slide::Snapshots::Frame& frame : simulated.snapshots->frames()) {
            rasters.add(bands, band++, frame.thickness);
        }
    }
    rasters.write(progress);
}

/// A row for each run. One that never exceeds the threshold has no shape.
Features footprints_of(const Simulated& simulated, const MomentumFlowOptions& options,
                       const Georeference& grid) {
    Table table{{"threshold", std::vector(simulated.footprints.size(), options.threshold)}};
    if (options.separate_events) {
        table.insert(table.end(), {{"source_row", simulated.rows}, {"name", simulated.names}});
    }
    std::ranges::move(simulated.runs.table({}), std::back_inserter(table));
    std::ranges::find(table, "footprint_m2", &Column::name)->name = "area_m2";
    return {table, simulated.footprints, grid.crs.wkt()};
}

Results results_of(Run& run, const MomentumFlowOptions& options, Scenario& scenario,
                   Simulated& simulated, Progress& progress) {
    const Outcome& outcome = simulated.outcome;
    if (!options.separate_events) note_run(outcome, options, scenario, simulated, progress);
    scenario.warn_of(simulated.runs.endings);
    write_rasters(run, options, scenario, simulated, progress);

    const Ending& ending = outcome.ending;
    const double density = density_of(options);
    const Track::Runout runout = scenario.runout_of(outcome);
    const double speed = greatest_of(outcome.peak_speed);
    const double area = scenario.bed().area_where(
        outcome.peak_thickness, [&](float peak) { return peak > options.threshold; });
    if (area == 0) {
        run.warn()(
            "The flow is nowhere thicker than `threshold`, so it has no footprint, speed or "
            "arrival.");
    }
    run.summary().texts["stop_reason"] = ending.reason_text();
    std::optional<Track>& track = scenario.track();
    const Table profile = track ? track->profile_of(outcome, density) : Table();
    return {
        {{options.footprint, footprints_of(simulated, options, scenario.bed().grid())},
         {options.zones,
          options.zones ? zones_of(outcome, options.zone_levels, scenario, progress) : Features()},
         {options.gauge_series, simulated.gauge_series},
         {options.profile, profile},
         {options.plot, options.plot ? Track::plot_of(profile) : Plot()}},
        {{"volume_released", ending.released},
         {"volume_inflow", ending.inflow},
         {"volume_entrained", ending.entrained},
         {"volume_remaining", ending.remaining},
         {"volume_lost", ending.lost},
         {"flow_seconds", ending.seconds},
         {"steps_taken", ending.steps},
         {"footprint_m2", area},
         {"runout_m", runout.metres},
         {"travel_angle", runout.travel_angle},
         {"greatest_thickness", greatest_of(outcome.peak_thickness)},
         {"greatest_speed", speed},
         {"greatest_pressure", density * speed * speed / 1000},
         {"density", density}}};
}

}  // namespace
}  // namespace momentum

Declaration declare(MomentumFlowOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    const Parameters own{
        {"output", "Peak thickness", "The greatest in each cell, normal to the ground.",
         bind::raster_output(options.output, "m", styles::thickness), Presence::required},
        {"final_thickness", "Final thickness", "Where the mass lies at the end.",
         bind::raster_output(options.final_thickness, "m", styles::thickness)},
        {"peak_speed", "Peak speed",
         "Along the ground, while the flow is thicker than the threshold.",
         bind::raster_output(options.peak_speed, "m/s", styles::speed), Presence::suggested},
        {"peak_pressure", "Peak pressure", "The density times the square of the peak speed.",
         bind::raster_output(options.peak_pressure, "kPa", styles::pressure)},
        {"arrival_time", "Arrival time", "When the flow first exceeds the threshold.",
         bind::raster_output(options.arrival_time, "s", styles::arrival)},
        {"footprint", "Footprint",
         "A polygon of the cells where the flow ever exceeds the threshold, for each event.",
         bind::layer_output(options.footprint, Geometry::polygon, styles::footprint)},
        {"zones", "Zones of intensity",
         "The footprint, divided at the zone levels. They show one scenario, and are no legal "
         "hazard map.",
         bind::layer_output(options.zones, Geometry::polygon, styles::zones)},
        {"snapshots", "Snapshots",
         "The thickness at even times, as bands that play in the temporal controller in true time.",
         bind::raster_output(options.snapshots, "m", styles::thickness)},
        {"profile", "Profile", "A table of the ground and the flow along the path.",
         bind::table_output(options.profile)},
        {"plot", "Plot of the profile", "The ground, the thickness and the speed along the path.",
         bind::plot_output(options.plot)},
        {"gauge_series", "Series at the gauges",
         "The thickness, speed and pressure at each gauge over time.",
         bind::table_output(options.gauge_series)},
        {"separate_events", "Each polygon is an event of its own",
         "They do not meet. The rasters then hold the greatest value of any, and the first "
         "arrival.",
         bind::flag(options.separate_events), advanced},
        {"gauges", "Gauges", "Points at which the flow is recorded over time.",
         bind::points_input(options.gauges), advanced},
        {"zone_levels", "Zone levels",
         "For snow, pressures in kPa, by default 1,10,30. Otherwise the greater of the thickness "
         "and its product with the speed, by default 0.5,2.",
         bind::numbers(options.zone_levels, {1e-6, 1e6}), advanced},
        {"snapshot_every", "Time between snapshots", "By default, as long as gives about 25.",
         bind::number(options.snapshot_every, "s", {0.01, 1e6}), advanced},
    };
    return {
        .name = "momentum_flow",
        .label = "Momentum flow",
        .group = std::string(momentum::tool_group),
        .summary =
            "Simulates a snow avalanche, a debris flow or a dam break, with its speed, pressure "
            "and arrival time.",
        .help = std::string(momentum::limits),
        .tags = {"avalanche", "debris flow", "dam break", "flood", "runout", "voellmy",
                 "shallow water", "hazard", "lahar"},
        .example = {{"input", "hill.tif"},
                    {"source", "release.tif"},
                    {"material", "snow"},
                    {"output", "peak.tif"},
                    {"peak_pressure", "pressure.tif"}},
        .parameters = momentum::with_momentum_parameters(options, own),
        .figures = {{"volume_released", "Volume released (m3)"},
                    {"volume_inflow", "Volume of the inflow (m3)"},
                    {"volume_entrained", "Volume entrained (m3)"},
                    {"volume_remaining", "Volume remaining (m3)"},
                    {"volume_lost", "Volume lost (m3)"},
                    {"flow_seconds", "Duration of the flow (s)"},
                    {.key = "stop_reason",
                     .label = "Stopped by (rest, stop_fraction or duration)",
                     .is_text = true},
                    {"steps_taken", "Steps taken", true},
                    {"footprint_m2", "Footprint (m2)"},
                    {"runout_m", "Runout along the path (m)"},
                    {"travel_angle", "Travel angle along the path (degrees)"},
                    {"greatest_thickness", "Greatest thickness (m)"},
                    {"greatest_speed", "Greatest speed (m/s)"},
                    {"greatest_pressure", "Greatest pressure (kPa)"},
                    {"density", "Density (kg/m3)"}},
    };
}

Summary momentum_flow(MomentumFlowOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    momentum::settle(options, run.warn());
    momentum::settle_outputs(options);
    momentum::Scenario scenario(run, options);
    momentum::Simulated simulated =
        (options.separate_events ? momentum::run_as_events : momentum::run_as_one)(run, options,
                                                                                   scenario);
    return run.finish([&](Progress& progress) {
        return momentum::results_of(run, options, scenario, simulated, progress);
    });
}

}  // namespace terracast
