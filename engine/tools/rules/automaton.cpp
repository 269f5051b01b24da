#include "engine/tools/rules/automaton.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/tools/rules/automaton_job.hpp"
#include "resources/styles.hpp"

namespace terracast {

Declaration declare(AutomatonOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    const Parameters own{
        {"rule", "Rule",
         "State lines give the first values, such as state heat = a. The lines below them are one "
         "step, such as heat = mean(heat). Neighbours show their states before the step.",
         bind::code(options.rule), Presence::usual, Purpose::main_input},
        {"example", "Example instead of a rule",
         "life is Conway's game, and heat spreads the values of a; both run with no input too. "
         "wildfire burns over the DEM a, from the cells where b is above 0 or else from the "
         "middle. sciddica lets the thickness b slide over the DEM a.",
         bind::choice(options.example, {"life", "heat", "wildfire", "sciddica"})},
        {"steps", "Steps", "The run ends sooner if nothing can change any more.",
         bind::integer(options.steps, "", {1, 10'000'000})},
        {"boundary", "Boundary",
         "Beyond a fixed one lies nodata, which sum() and the like leave out. wrap joins opposite "
         "sides, as on a torus.",
         bind::choice(options.boundary, {"fixed", "wrap"})},
        {"members", "Members", "Runs of an ensemble, each with its own random numbers.",
         bind::integer(options.members, "", {1, 100'000})},
        {"output", "Final states", "A band for each state, from the first member.",
         bind::raster_output(options.output, "", styles::values), Presence::required},
        {"snapshots", "Snapshots",
         "The first state at even steps, as bands that play in the temporal controller, an hour to "
         "a frame.",
         bind::raster_output(options.snapshots, "", styles::values)},
        {"mean", "Mean of the members",
         "Each final state's mean. For a state of 0 or 1, that is a probability.",
         bind::raster_output(options.mean, "", styles::values)},
        {"totals", "Totals", "Each state's sum over all cells, for each member and step.",
         bind::table_output(options.totals)},
        {"snapshot_every", "Steps between snapshots", "By default, as many as give about 25.",
         bind::integer(options.snapshot_every, "", {1, 10'000'000}), advanced},
        {"volume", "Bands are layers",
         "Run in three dimensions. The result has a band for each layer of each state.",
         bind::flag(options.volume), advanced},
    };
    return {
        .name = "automaton",
        .label = "Cellular automaton",
        .group = "Rules",
        .summary = "Runs a rule of your own on every cell, step after step.",
        .help =
            "The language is that of map algebra, with states, step, random() and total(). The "
            "rasters are named a, b, c and so on. Arithmetic is in double precision.",
        .tags = {"simulation", "game of life", "diffusion", "wildfire", "spread", "stencil",
                 "model"},
        .example = {{"inputs", "dem.tif"},
                    {"example", "wildfire"},
                    {"steps", "40"},
                    {"output", "fire.tif"}},
        .parameters = rules::with_rule_parameters(options, own, Presence::usual),
        .figures = {{"mean_value", "Mean of the first band"},
                    {"minimum", "Lowest value of the first band"},
                    {"maximum", "Highest value of the first band"},
                    {"rest_step", "Step at which the first member came to rest", true},
                    {.key = "names", .label = "Names of the inputs", .is_text = true}},
    };
}

Summary automaton(AutomatonOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    return rules::AutomatonJob(run, options).run();
}

}  // namespace terracast
