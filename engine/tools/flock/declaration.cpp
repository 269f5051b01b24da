#include "engine/catalogue/bindings.hpp"
#include "engine/tools/flock/species_table.hpp"
#include "resources/styles.hpp"

namespace terracast {

Declaration declare(FlockOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    const std::vector<std::string> any_shape{"point", "line", "polygon"};
    const Parameters birds{
        {"release", "Release", "Points, lines or polygons where the birds start. A DEM needs it.",
         bind::points_input(options.release, any_shape), Presence::usual, Purpose::main_input},
        {"count", "Birds", "In each member. Species that have no count of their own share it.",
         bind::integer(options.count, "", {1, 1e8})},
        {"goal", "Goal",
         "Points, lines or polygons. Each bird flies to the nearest place on them from its start.",
         bind::points_input(options.goal, any_shape)},
        {"heading", "Heading",
         "Instead of a goal, clockwise from true north. With neither, the birds roam.",
         bind::number(options.heading, "degrees", {0, 360})},
        {"species", "Species",
         "A table with a row for each: its name and count, any of the parameters from speed to "
         "predator_distance, "
         "predator, and for collisions its length, wingspan and flight.",
         bind::table_input(options.species)},
    };
    const Parameters run{
        {"duration", "Duration",
         "By default until all birds have ended, but at most three crossings of the DEM; or 1,000 "
         "s if they roam.",
         bind::number(options.duration, "s", {0.001, 1e7})},
        {"wind_speed", "Wind speed", "It carries the birds along.",
         bind::number(options.wind_speed, "m/s", {0, 100})},
        {"wind_direction", "Wind direction",
         "Where it comes from. Rotors face that way, so turbines need it.",
         bind::number(options.wind_direction, "degrees", {0, 360})},
        {"turbines", "Turbines",
         "Points with hub_height, and rotor_diameter or tip_height. Collisions need rpm, chord and "
         "pitch too.",
         bind::points_input(options.turbines)},
        {"hub_height", "Hub height", "For turbines with no such field.",
         bind::distance(options.hub_height, {1, 1000})},
        {"rotor_diameter", "Rotor diameter", "For turbines with no such field.",
         bind::distance(options.rotor_diameter, {0.1, 1000})},
        {"avoidance", "Avoidance",
         "The share of birds that steer around rotors. Their flocks follow them, so this is not "
         "Band's avoidance rate: for that, leave it at 0 and scale the collisions.",
         bind::number(options.avoidance, "", {0, 1})},
        {"members", "Members",
         "Runs with other random numbers, whose mean is given. By default 10 with turbines, and "
         "otherwise 1.",
         bind::integer(options.members, "", {1, 100'000})},
        {"output", "Passage density", "The km flown over each square km.",
         bind::raster_output(options.output, "km/km2", styles::passage), Presence::required},
        {"rotor_density", "Density at rotor height",
         "The same between two heights above the ground.",
         bind::raster_output(options.rotor_density, "km/km2", styles::passage)},
        {"tracks", "Tracks",
         "3-D lines with the time as M, for a sample of the first member's birds.",
         bind::layer_output(options.tracks, Geometry::line, styles::flights)},
        {"positions", "Positions", "Their points, which play in time.",
         bind::layer_output(options.positions, Geometry::point, styles::birds),
         Presence::suggested},
        {"heights", "Heights", "The km flown in each class of height above the ground.",
         bind::table_output(options.heights)},
        {"transits", "Transits",
         "For each turbine and species, with the spread over the members and the collisions.",
         bind::layer_output(options.transits, Geometry::point, styles::transits)},
        {"rotor_bottom", "Bottom of the rotors",
         "For the density. By default the turbines' lowest tip.",
         bind::distance(options.rotor_bottom, {0, 10'000}), advanced},
        {"rotor_top", "Top of the rotors", "By default their highest tip.",
         bind::distance(options.rotor_top, {0, 10'000}), advanced},
        {"goal_radius", "Radius of the goal", "A bird ends this near to its goal.",
         bind::distance(options.goal_radius, {1, 1e6}), advanced},
        {"sample", "Birds in the sample", "For the tracks and the positions.",
         bind::integer(options.sample, "", {1, 1e7}), advanced},
        {"interval", "Interval",
         "Between their points. By default 1 s, or whole seconds that give up to 1,000 points.",
         bind::number(options.interval, "s", {0.001, 1e6}), advanced},
        {"time_step", "Time step", "Of the birds' steering.",
         bind::number(options.time_step, "s", {0.001, 0.5}), advanced},
        {"start", "Start", "The time of the release. By default, the start of 2000.",
         bind::time(options.start), advanced},
        utc_offset_parameter(options.utc_offset),
        {"box_size", "Size of the box", "With no DEM, birds fill a cube of this side.",
         bind::distance(options.box_size, {1, 100'000}), advanced},
        {"seed", "Seed", "One seed gives one result.",
         bind::integer(options.seed, "", {0, 2'000'000'000}), advanced},
    };
    Parameters parameters = joined(options, {birds, flocking::behaviour_parameters(options), run});
    for (Parameter& each : parameters) {
        if (each.key == "input") {
            each.help += " With none, the birds fly in a box.";
            std::tie(each.presence, each.purpose) = std::pair(Presence::usual, Purpose::main_input);
        }
        if (each.key == "extent") {
            each.help =
                "Where the birds fly, as xmin,xmax,ymin,ymax with an optional [CRS]. By default, "
                "over the whole DEM.";
        }
        if (each.key == "utc_offset") each.presence = advanced;
    }
    return {
        .name = "flock",
        .label = "Fly flocks",
        .group = "Movement",
        .summary =
            "Flies flocks of birds over terrain, and counts those that cross the rotors of wind "
            "turbines.",
        .help =
            "Each bird steers by its neighbours, its goal and the ground ahead. The behaviour is "
            "assumed: the "
            "results compare layouts, and are no field survey.",
        .tags = {"birds", "boids", "flocking", "migration", "wind farm", "collision risk", "band",
                 "agents", "aciaddri"},
        .example = {{"input", "dem.tif"},
                    {"release", "-118.15,34.35 [EPSG:4326]"},
                    {"heading", "90"},
                    {"output", "density.tif"}},
        .parameters = std::move(parameters),
        .figures = {{"birds", "Birds in a member", true},
                    {"flown_km", "Distance flown (km)"},
                    {"arrived", "Birds at their goal"},
                    {"left", "Birds that left the DEM"},
                    {"still_flying", "Birds still flying"},
                    {"lifts", "Steps lifted off the ground"},
                    {"all_transits", "Transits", false, 3},
                    {"transits_sd", "Their standard deviation", false, 3},
                    {"collisions", "Collisions", false, 3},
                    {.key = "behaviour", .label = "Behaviour", .is_text = true}},
    };
}

}  // namespace terracast
