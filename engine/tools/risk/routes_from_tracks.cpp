#include "engine/tools/risk/routes_from_tracks.hpp"

#include <algorithm>

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/executor.hpp"
#include "engine/tools/risk/tracks/read_tracks.hpp"
#include "engine/tools/risk/tracks/route_set.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

void check_day_hours(const std::vector<double>& hours) {
    if (hours.empty() || (hours.size() == 2 && hours[0] != hours[1])) return;
    throw InputError("`day_hours` must be the day's start and its end, such as 8,18.5.");
}

}  // namespace

Declaration declare(RoutesFromTracksOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    constexpr std::size_t aeroplanes = 4;
    const Parameters own{
        {"tracks", "Tracks",
         "ADS-B or radar positions, with a column that names the flight or the aircraft, a time, "
         "and optionally an altitude. Or one line for each flight, drawn as it was flown.",
         bind::layer_input(options.tracks, {"point", "line", "table"}), Presence::required},
        risk::runways_parameter(options.runways),
        risk::airport_parameter(options.airport, Presence::usual),
        {"movements", "Movements a year",
         "The take-offs and landings together, to which the traffic is scaled. By default, each "
         "flight counts once.",
         bind::number(options.movements, "", {1, 1e7})},
        {"category", "Category", "For flights whose columns and type give none.",
         bind::choice(options.category,
                      {risk::category_names.begin(), risk::category_names.begin() + aeroplanes})},
        {"generation", "Generation", "For heavy flights whose columns and type give none.",
         bind::integer(options.generation, "", {1, 3})},
        {"mtow_kg", "Maximum take-off weight", "For flights whose columns and type give none.",
         bind::number(options.mtow_kg, "kg", {100, 700'000})},
        {"output", "Routes", "Lines with their runway, phase, share of the flights and spread.",
         bind::layer_output(options.output, Geometry::line, styles::routes), Presence::required},
        {"traffic", "Traffic", "The movements on each route, as the risk tools take them.",
         bind::table_output(options.traffic), Presence::suggested},
        {"dropped", "Dropped flights", "Each flight that gave no movement, with the reason.",
         bind::table_output(options.dropped)},
        risk::aircraft_types_parameter(options.aircraft_types),
        {"day_hours", "Hours of the day",
         "The day's start and end on the tracks' own clock, such as 8,18.5. They give the traffic "
         "its period. Unix times are in UTC.",
         bind::numbers(options.day_hours, {0, 24}), advanced},
        {"cluster", "Cluster the tracks", "If off, each movement is a route of its own.",
         bind::flag(options.cluster), advanced},
        {"max_routes", "Most routes for a runway and phase",
         "More routes follow the tracks more closely, and make the risk tools slower.",
         bind::integer(options.max_routes, "", {1, 1000}), advanced},
        {"route_length", "Length of the routes", "How far from the runway the tracks are followed.",
         bind::distance(options.route_length, {1000, 100'000}), advanced},
        {"flight_field", "Flight field",
         "The column that tells flights or aircraft apart, if its name is not a usual one.",
         bind::field(options.flight_field, "tracks"), advanced},
        {"time_field", "Time field", "The column of times, if its name is not a usual one.",
         bind::field(options.time_field, "tracks"), advanced},
        {"date_order", "Order of the tracks' dates",
         "Needed only if the first dates, like 06/07/2024, can be read in two ways.",
         bind::choice(options.date_order, {"year_first", "day_first", "month_first"}), advanced},
        {"crs", "CRS of the routes",
         "Runways and tracks with no CRS are taken to be in it. By default that of the runways, or "
         "their UTM zone unless it is in true metres.",
         bind::crs(options.crs), advanced},
    };
    return {
        .name = "routes_from_tracks",
        .label = "Routes from tracks",
        .group = std::string(risk::tool_group),
        .summary = "Turns recorded flight tracks into routes and a table of traffic.",
        .help =
            "It splits the tracks into flights, finds each one's runway and phase, drops and lists "
            "those that fit none, and clusters the rest into weighted routes. It always runs on "
            "the CPU.",
        .tags = {"third-party risk", "airport", "ads-b", "radar", "trajectories", "flight paths"},
        .example = {{"tracks", "made_up_tracks.csv"},
                    {"runways", "runways.geojson"},
                    {"movements", "24000"},
                    {"output", "routes.gpkg"},
                    {"traffic", "traffic.csv"}},
        .parameters = with_run_parameters(
            options, risk::concatenated({own, risk::tolerance_parameters(options.route_tolerance,
                                                                         options.route_gap)})),
        .figures = {{"takeoff_count", "Take-offs", true},
                    {"landing_count", "Landings", true},
                    {"dropped_count", "Dropped flights", true},
                    {"route_count", "Routes", true},
                    {.key = "columns", .label = "Columns used", .is_text = true}},
    };
}

Summary routes_from_tracks(RoutesFromTracksOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    check_day_hours(options.day_hours);
    const risk::Airport airport(
        {.runways = options.runways, .airport = options.airport, .crs = options.crs}, run.inputs());
    const risk::RunwayFinder finder(airport, {options.route_tolerance, options.route_gap});
    const risk::AircraftTypes types =
        risk::AircraftTypes::read(options.aircraft_types, run.inputs());

    std::unique_ptr<Executor> executor;
    risk::Tracks tracks;
    run.read([&](Progress& /*progress*/) {
        tracks = risk::read_tracks(options, airport, run.inputs(), run.memory_limit(),
                                   [&] { executor = std::make_unique<Executor>(run, Plan{}); });
    });
    run.summary().texts["columns"] = tracks.columns;
    if (!options.day_hours.empty() && !tracks.has_clock) {
        throw InputError("`day_hours` needs dates with times, and {} has none.", tracks.name);
    }

    risk::Movements movements;
    std::unique_ptr<risk::RouteSet> routes;
    executor->compute_on_cpu([&](Progress& progress) {
        movements = risk::Movements::find(tracks, finder, options.route_length, progress);
        movements.report(tracks, run.warn());
        routes = std::make_unique<risk::RouteSet>(movements, finder, options, progress);
    });

    return run.finish([&](Progress& progress) -> Results {
        const auto takeoffs = std::ranges::count_if(movements.all, [&](const risk::Movement& each) {
            return finder.phase_of(each.direction) == risk::Phase::takeoff;
        });
        return {{{options.output, routes->features(airport, tracks, progress)},
                 {options.traffic, routes->traffic(tracks, types, run.warn())},
                 {options.dropped, movements.dropped_table(tracks)}},
                {{"takeoff_count", static_cast<double>(takeoffs)},
                 {"landing_count", static_cast<double>(std::ssize(movements.all) - takeoffs)},
                 {"dropped_count", static_cast<double>(movements.dropped.size())},
                 {"route_count", static_cast<double>(routes->size())}}};
    });
}

}  // namespace terracast
