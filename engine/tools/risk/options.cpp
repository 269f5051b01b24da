#include "engine/tools/risk/options.hpp"

#include <algorithm>

#include "engine/catalogue/bindings.hpp"
#include "engine/tools/risk/model/model.hpp"
#include "engine/tools/risk/split.hpp"
#include "resources/styles.hpp"

namespace terracast::risk {

namespace {

constexpr Presence required = Presence::required;
constexpr Presence advanced = Presence::advanced;

Binding bind_models(std::vector<std::string>& member, Names built_in) {
    return bind::models_input(member, {built_in.begin(), built_in.end()});
}

Binding bind_margin(double& percent) {
    Binding binding = bind::number(percent, "%", {0, 100});
    binding.check = [&percent, within_range = binding.check] {
        within_range();
        if (percent == 0 || percent >= 1) return;
        throw InputError("is a percentage, so give {:g} and not {}", 100 * percent, percent);
    };
    return binding;
}

Parameters airport_parameters(RiskOptions& options) {
    return {
        {"runways", "Runways",
         "Lines with a field runway: one for each direction of use, drawn from its start to its "
         "far end, with an optional displaced_threshold in metres. OurAirports' runways.csv works "
         "too.",
         bind::layer_input(options.runways, {"line", "point", "table"}), required},
        {"routes", "Routes",
         "Lines or arcs with a field route, which touch their runway and are drawn in either "
         "direction. Traffic with no route flies along the runway's axis.",
         bind::layer_input(options.routes, {"line"})},
        {"traffic", "Traffic",
         "A table with the columns runway, route, phase (takeoff or landing), category (pax, "
         "cargo, business_jet or light), generation (1 to 3), mtow_kg, movements (a year) and "
         "optionally period (day or night). Several tables add up.",
         bind::tables_input(options.traffic), required},
        {"location_model", "Crash-location model",
         "Your own TOML file, or the word illustrative for made-up numbers that only show how the "
         "tool works. The official parameters do not come with Terracast.",
         bind_models(options.location_model, built_in_locations), required},
        {"rates", "Accident rates", "nl_regional_2012, schiphol_2014, or your own TOML file.",
         bind_models(options.rates, built_in_rates)},
        {"cell_size", "Cell size", "Cell edges lie on whole multiples of it.",
         bind::distance(options.cell_size, {1, 1000})},
        {"extent", "Extent",
         "As xmin,xmax,ymin,ymax with an optional [CRS]. By default, 40 x 40 km about the runways.",
         bind::extent(options.extent)},
    };
}

Parameters details(RiskOptions& options) {
    return {
        {"contours", "Risk contours",
         "Polygons of individual risk, with their area and the buildings and people inside.",
         bind::layer_output(options.contours, Geometry::polygon, styles::risk_contours)},
        {"report", "Report",
         "One HTML file with the inputs, the model and its sources, and the results.",
         bind::page_output(options.report)},
        {"densities", "Crash-location densities",
         "A table of the densities in use, with the share of each that falls on the grid.",
         bind::table_output(options.densities), advanced},
        {"split_by", "Split by",
         "Adds a result for each " + one_of(split_names) +
             ". Several, separated by commas, give each combination.",
         bind::text_list(options.split_by), advanced},
        {"airport", "Airport", "Its code, such as EHRD, where the runways are of several.",
         bind::text(options.airport, {}), advanced},
        {"helipads", "Helipads",
         "Points with a field runway or helipad, which traffic names as its runway.",
         bind::layer_input(options.helipads, {"point"}), advanced},
        {"route_tolerance", "Route tolerance", "How near a route must come to its runway.",
         bind::distance(options.route_tolerance, {1, 10'000}), advanced},
        {"aircraft_types", "Aircraft types",
         "A table of icao_type and generation, for traffic that has an icao_type and no "
         "generation.",
         bind::table_input(options.aircraft_types), advanced},
        {"consequences", "Consequences",
         "A TOML file of crash areas and lethalities. By default, those in the file of rates, or "
         "else the published ones.",
         bind_models(options.consequences, {}), advanced},
        {"terrain", "Terrain types",
         "Classes 1 to 4, as a raster or as polygons with a field terrain, for consequences whose "
         "crash area differs by class. Elsewhere the class is 1.",
         bind::mask_input(options.terrain), advanced},
        {"crs", "CRS of the grid",
         "Runways with no CRS are taken to be in it. By default that of the runways, or their UTM "
         "zone unless it is in true metres.",
         bind::crs(options.crs), advanced},
    };
}

}  // namespace

Parameters zone_parameters(ZoneOptions& options, Presence presence) {
    const std::vector<std::string> shapes{"point", "polygon"};
    // Only societal risk requires a population, and there the contours are a secondary output.
    const Presence of_contours = presence == required ? advanced : Presence::usual;
    return {
        {"population", "Population",
         "People in each cell of a raster, or points or polygons with a field population, or with "
         "the fields day and night.",
         bind::mask_input(options.population, shapes), presence},
        {"buildings", "Buildings", "Points or polygons, to be counted inside each contour.",
         bind::layer_input(options.buildings, shapes), of_contours},
        {"levels", "Contour levels", "Yearly risks, separated by commas.",
         bind::numbers(options.levels, {1e-20, 1e9}), of_contours},
        {"weather_margin", "Weather margin",
         "More traffic for the 1e-5 contour alone. The Dutch regulation takes 20.",
         bind_margin(options.weather_margin), advanced},
        {"night_population", "Population by night", "With this, the other is that by day.",
         bind::mask_input(options.night_population, shapes), advanced},
        {"population_field", "Population field",
         "The field that holds the count, if it has another name. Two are for the day and the "
         "night.",
         bind::text_list(options.population_field), advanced},
    };
}

Parameters with_risk_parameters(RiskOptions& options, Parameters own, Presence of_population,
                                const Destination& suggested) {
    Parameters all = airport_parameters(options);
    for (auto part : {zone_parameters(options, of_population), std::move(own), details(options)}) {
        std::ranges::move(part, std::back_inserter(all));
    }
    for (Parameter& each : all) {
        if (each.value.output == &suggested) each.presence = Presence::suggested;
    }
    all.push_back(resume_parameter(options));
    return with_run_parameters(options, std::move(all));
}

}  // namespace terracast::risk
