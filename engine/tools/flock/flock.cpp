#include "engine/tools/flock/flock.hpp"

#include "engine/execution/executors/executor.hpp"
#include "engine/tools/flock/flight_results.hpp"
#include "engine/tools/flock/release.hpp"
#include "engine/tools/flock/turbines.hpp"

namespace terracast {

namespace {

using namespace flocking;

void check_options(const FlockOptions& options) {
    if (options.input && !options.release) {
        throw InputError("Over a DEM, `release` must say where the birds start.");
    }
    for (const auto& [key, is_set] : {std::pair("release", static_cast<bool>(options.release)),
                                      {"goal", static_cast<bool>(options.goal)},
                                      {"turbines", static_cast<bool>(options.turbines)},
                                      {"extent", options.extent.has_value()}}) {
        if (is_set && !options.input) throw InputError("`{}` needs a DEM as `input`.", key);
    }
    if (options.goal && options.heading) throw InputError("Give either `goal` or `heading`.");
    if (!options.wind_direction && options.turbines) {
        throw InputError("`turbines` need `wind_direction`, since their rotors face it.");
    }
    if (!options.wind_direction && options.wind_speed > 0) {
        throw InputError("`wind_speed` needs `wind_direction`.");
    }
    if (options.turbines) return;
    if (options.transits) throw InputError("`transits` needs `turbines`.");
    if (options.avoidance > 0) throw InputError("`avoidance` needs `turbines`.");
    if (options.rotor_density && !(options.rotor_bottom && options.rotor_top)) {
        throw InputError("`rotor_density` needs `turbines`, or `rotor_bottom` and `rotor_top`.");
    }
}

int steps_for(const FlockOptions& options, const Airspace& airspace,
              std::span<const NamedSpecies> species) {
    constexpr double most_steps = 1e8;
    const bool ends = options.input && (options.goal || options.heading);
    const double crossing = airspace.span() / std::ranges::min(species, {}, &Species::speed).speed;
    const double steps =
        std::ceil(options.duration.value_or(ends ? 3 * crossing : 1000) / options.time_step - 1e-6);
    if (steps > most_steps) {
        throw InputError("`duration` has {:.3g} of `time_step`, and the limit is {:.0e}.", steps,
                         most_steps);
    }
    return std::max(static_cast<int>(steps), 1);
}

Recording recording_for(const FlockOptions& options, std::span<const NamedSpecies> species,
                        int steps) {
    double highest = options.input ? 0 : options.box_size / 2;
    for (const Species& each : species) {
        highest = std::max(highest, each.height + each.height_spread / 2);
    }
    const double interval = options.interval.value_or(std::ceil(steps * options.time_step / 1000));
    const auto steps_per_point =
        static_cast<int>(std::clamp<double>(std::round(interval / options.time_step), 1, steps));
    return {.has_density = static_cast<bool>(options.output),
            .has_rotor_density = static_cast<bool>(options.rotor_density),
            .class_height = static_cast<float>(10 * std::ceil(highest / 500)),
            .steps_per_point = steps_per_point,
            .points = 1 + divide_up(steps, steps_per_point)};
}

Plan plan_for(const FlockOptions& options, Window cells, double birds, double trail_points,
              double transits, int steps) {
    constexpr double most_birds = 1e8;
    if (birds > most_birds) {
        throw InputError("`count` times `members` is {:.3g} birds, and the limit is {:.0e}.", birds,
                         most_birds);
    }
    const double densities = (options.output ? 1 : 0) + (options.rotor_density ? 1 : 0);
    const auto grid = static_cast<double>(cells.size());
    constexpr double seconds_per_bird = 0.4e-6;
    constexpr double seconds_per_launch = 30e-6;
    return {.reach = cells,
            .results = cells,
            .returned_bytes = static_cast<std::size_t>(
                grid * densities * 16 + trail_points * (options.positions ? 900 : 150)),
            .work = {.kernel_bytes = static_cast<std::size_t>(
                         grid * (4 + 8 * densities) + birds * Simulation::bytes_per_bird +
                         trail_points * sizeof(TrailPoint) + 32 * transits),
                     .cpu_seconds = seconds_per_bird * birds * steps,
                     .most_threads = std::max(1.0, birds / 256),
                     .gpu_seconds = seconds_per_launch * steps},
            .to_shrink =
                "take fewer birds, `members` or points of the `sample`, or a smaller `extent`"};
}

World world_for(const FlockOptions& options, const Airspace& airspace,
                GridView<const float> heights) {
    const Vector3<float> upwind = towards(options.wind_direction.value_or(0));
    return {.grid = airspace.grid().window(),
            .lattice = airspace.lattice(),
            .heights = heights,
            .box = options.input ? 0 : options.box_size,
            .wind = static_cast<float>(-options.wind_speed) * upwind,
            .upwind = upwind,
            .avoidance = options.avoidance,
            .aim = options.goal ? Aim::goal : (options.heading ? Aim::heading : Aim::none),
            .goal_radius = options.goal_radius};
}

void set_rotor_heights(const FlockOptions& options, Range swept, Recording& recording) {
    recording.rotor_bottom = static_cast<float>(options.rotor_bottom.value_or(swept.min));
    recording.rotor_top = static_cast<float>(options.rotor_top.value_or(swept.max));
    if (options.rotor_density && recording.rotor_bottom >= recording.rotor_top) {
        throw InputError("`rotor_bottom` is {} m, and must be under `rotor_top`, {} m.",
                         recording.rotor_bottom, recording.rotor_top);
    }
}

void warn_of_headwind(const FlockOptions& options, std::span<const NamedSpecies> species,
                      const Warn& warn) {
    if (!options.heading || !options.wind_direction) return;
    const double headwind =
        options.wind_speed * dot(towards(*options.heading), towards(*options.wind_direction));
    for (const NamedSpecies& each : species) {
        if (each.speed > headwind) continue;
        warn(
            fmt::format("The headwind of {:.3g} m/s blows '{}' backwards, whose `speed` is {} m/s. "
                        "Few transits "
                        "then say nothing of the layout.",
                        headwind, each.name, each.speed));
    }
}

void warn_of_outcome(const FlockOptions& options, const FlightResults& flown, const Warn& warn) {
    const std::map<std::string, double> figures = flown.figures();
    const double birds = figures.at("birds");
    if (options.goal && figures.at("left") > birds / 2) {
        warn(fmt::format(
            "{:.4g} of {} birds left the DEM before they reached `goal`. Check its place, and the "
            "wind.",
            figures.at("left"), birds));
    }
    if (const double share = flown.km_over_nodata() / figures.at("flown_km");
        share > 0.001 && (options.heights || options.rotor_density)) {
        warn(fmt::format(
            "{:.3g}% of the distance was flown over nodata, which `heights` and `rotor_density` "
            "leave out. If that is the sea, fill it with 0.",
            100 * share));
    }
    if (const double flying = figures.at("still_flying");
        flying > 0 && !options.duration && options.input && (options.goal || options.heading)) {
        warn(
            fmt::format("{:.4g} of {} birds are still flying at the end. Check the wind, or set a "
                        "longer `duration`.",
                        flying, birds));
    }
    if (figures.at("lifts") > birds) {
        warn(
            "Birds often met the ground, and were lifted over it. It is steeper than they can "
            "climb or avoid at this `height`.");
    }
}

}  // namespace

Summary flock(FlockOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    check_options(options);
    const double start = start_of_series(options.start, options.utc_offset);
    const std::vector<NamedSpecies> species = species_of(options, run.inputs());
    warn_of_headwind(options, species, run.warn());
    std::optional<io::InputGrid> inputs;
    if (options.input) inputs.emplace(options.input, run.inputs());
    const Window window = inputs ? inputs->window_of(options.extent, run.warn()) : Window{};
    const Airspace airspace =
        inputs ? Airspace::over(inputs->grid().part(window)) : Airspace::of_box(options.box_size);
    Release release(options, airspace, inputs ? &*inputs : nullptr, window);
    std::optional<Turbines> turbines;
    if (inputs && options.turbines) turbines.emplace(options, *inputs, window);

    const int members = options.members.value_or(turbines ? 10 : 1);
    const int steps = steps_for(options, airspace, species);
    double birds = 0;
    for (const Species& each : species) birds += each.count;
    const int sample = options.tracks || options.positions
                           ? static_cast<int>(std::min<double>(options.sample, birds))
                           : 0;
    Flight flight{{species.begin(), species.end()},
                  {},
                  options.time_step,
                  options.seed,
                  recording_for(options, species, steps)};
    Executor executor(run, plan_for(options, airspace.grid().window(), birds * members,
                                    1.0 * sample * flight.recording.points,
                                    turbines ? 1.0 * turbines->count() * members *
                                                   static_cast<double>(species.size())
                                             : 0,
                                    steps));
    run.summary().texts["behaviour"] = "assumed";
    run.mark({"assumed behaviour",
              "The birds' behaviour is assumed. This compares layouts, and is no field survey.",
              /*is_warning=*/false});

    Grid<float> heights;
    World world;
    run.read([&](Progress& progress) {
        if (inputs) {
            heights = {window.cols, window.rows};
            progress.expect(window.size());
            inputs->dem().read({window.col, window.row}, heights.view(), progress);
        }
        world = world_for(options, airspace, heights.view());
        flight.starts =
            release.starts(species, members, sample, heights.view(), run.warn(), progress);
        if (turbines) world.rotors = turbines->stand_on(heights.view(), airspace);
    });
    flight.recording.trails = 1 + std::ranges::max(flight.starts, {}, &Start::trail).trail;
    set_rotor_heights(options, turbines ? turbines->swept_heights() : Range{}, flight.recording);

    Records records;
    executor.compute([&](Device device, Progress& progress) {
        Simulation simulation(world, flight, device);
        progress.expect(steps);
        simulation.run(steps, progress);
        records = simulation.records();
    });

    return run.finish([&](Progress& progress) {
        const FlightResults flown{airspace, species, flight, records, members, start};
        Results results{{{options.heights, flown.heights()}}, flown.figures()};
        if (io::RasterSink* const sink = run.begin(options.output, airspace.grid())) {
            flown.write_density(records.density, {}, *sink, progress);
        }
        if (io::RasterSink* const sink = run.begin(options.rotor_density, airspace.grid())) {
            flown.write_density(records.rotor_density, heights.view(), *sink, progress);
        }
        if (options.tracks) results.outputs.push_back({options.tracks, flown.tracks(progress)});
        if (options.positions) {
            results.outputs.push_back({options.positions, flown.positions(progress)});
        }
        if (turbines) {
            results.outputs.push_back(
                {options.transits,
                 turbines->transits_of(records.transits, species, airspace.grid().crs.wkt(),
                                       results.figures, run.warn())});
        }
        warn_of_outcome(options, flown, run.warn());
        return results;
    });
}

}  // namespace terracast
