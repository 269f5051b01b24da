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
        runways_parameter(options.runways),
        {"routes", "Routes",
         "Lines or arcs with a field route, which reach their runway or its axis, drawn in either "
         "direction. Traffic with no route flies along the runway's axis.",
         bind::layer_input(options.routes, {"line"})},
        {"traffic", "Traffic",
         "A table with the columns runway, route, phase (takeoff or landing), category (pax, "
         "cargo, business_jet or light), generation (1 to 3), mtow_kg, movements (a year) and "
         "optionally period (day or night). Several tables add up.",
         bind::tables_input(options.traffic), required},
        {"location_model", "Crash-location model",
         "One or more models, separated by commas. Each accident type comes from the first that "
         "has it. Light aircraft take ntsb_light by default, and helicopters the published "
         "densities. Heavy aircraft need your own TOML file, or the word illustrative for made-up "
         "numbers.",
         bind_models(options.location_model, built_in_locations), Presence::usual,
         Purpose::main_model},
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
        {"densities", "Crash-location densities",
         "A table of the densities in use, with the share of each that falls on the grid.",
         bind::table_output(options.densities), advanced},
        {"split_by", "Split by",
         "Adds a result for each " + one_of(split_names) +
             ". Several, separated by commas, give each combination.",
         bind::text_list(options.split_by), advanced},
        airport_parameter(options.airport, advanced),
        {"helipads", "Helipads",
         "Points with a field runway or helipad, which traffic names as its runway.",
         bind::layer_input(options.helipads, {"point"}), advanced},
        {"bad_routes", "Routes that miss their runway",
         "refuse lists them all and stops. straight lists them, and takes their traffic along the "
         "runway's axis.",
         bind::choice(options.bad_routes, {"refuse", "straight"}), advanced},
        aircraft_types_parameter(options.aircraft_types),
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
        {"population_nodata", "Population nodata values",
         "Codes that stand for a count that is withheld or unknown, such as -99999999. Separate "
         "several by commas; low:high is a range.",
         bind::value_ranges(options.population_nodata), advanced},
        {"population_mask", "Where people can be",
         "Buildings or built-up ground, as polygons, as points, or as a raster's cells above 0. "
         "The people of each district or cell are placed on those within it.",
         bind::mask_input(options.population_mask, {"polygon", "point"}), advanced},
    };
}

Parameters breakdown_parameters(BreakdownOptions& options) {
    return {
        {"districts", "Districts",
         "Polygons, such as municipalities, by which the counts are broken down.",
         bind::layer_input(options.districts, {"polygon"}), advanced},
        {"district_field", "District field",
         "The field that names a district, if it is not name, district or municipality.",
         bind::field(options.district_field, "districts"), advanced},
        {"building_field", "Building type field",
         "The field of the buildings by which their counts are broken down.",
         bind::field(options.building_field, "buildings"), advanced},
        {"addresses", "Addresses", "Points or buildings at which the individual risk is listed.",
         bind::layer_input(options.addresses, {"point", "polygon"}), advanced},
        {"counts", "Counts by district",
         "The area, buildings and people inside each contour, by district and by type of building.",
         bind::table_output(options.counts), advanced},
        {"address_risk", "Risk at the addresses",
         "Each address with its own fields, its risk, and the highest contour that it lies in.",
         bind::layer_output(options.address_risk, Geometry::point, styles::address_risk), advanced},
    };
}

Parameters report_parameters(ReportOptions& options, Presence of_report) {
    return {
        {"report", "Report",
         "One HTML file with the results, a map, the inputs and their sources. It prints to PDF.",
         bind::page_output(options.report), of_report},
        {"title", "Report's title", "By default, the tool's name.", bind::text(options.title, {}),
         advanced},
        {"scenario", "Scenario's name", "For the report, such as Forecast 2030.",
         bind::text(options.scenario, {}), advanced},
        {"date", "Report's date", "As it is to be printed. By default, today's.",
         bind::text(options.date, {}), advanced},
        {"background", "Background of the map",
         "A georeferenced photograph or map, to lie behind the contours in the report.",
         bind::raster_input(options.background), advanced},
    };
}

Parameters criterion_parameters(CriterionOptions& options) {
    return {
        {"criterion_frequency", "FN criterion at one death",
         "Draws the line F = C / N^slope with this C, such as 0.001, and tests the curve against "
         "it.",
         bind::number(options.criterion_frequency, "per year", {1e-12, 10}), advanced},
        {"criterion_slope", "Slope of the FN criterion",
         "At 2, ten times the deaths must be a hundred times as rare.",
         bind::number(options.criterion_slope, "", {0, 5}), advanced},
    };
}

Parameter runways_parameter(std::string& runways) {
    return {
        "runways", "Runways",
        "Lines with a field runway: one for each direction of use, drawn from its start to its "
        "far end, with an optional displaced_threshold in metres. OurAirports' runways.csv works "
        "too.",
        bind::layer_input(runways, {"line", "point", "table"}), required};
}

Parameter airport_parameter(std::string& airport, Presence presence) {
    return {"airport", "Airport", "Its code, such as EHRD, where the runways are of several.",
            bind::text(airport, {}), presence};
}

Parameter aircraft_types_parameter(std::string& aircraft_types) {
    return {"aircraft_types", "Aircraft types",
            "A table of icao_type, with any of generation, category and mtow_kg, for flights that "
            "have an icao_type and lack those.",
            bind::table_input(aircraft_types), advanced};
}

Parameters tolerance_parameters(double& route_tolerance, double& route_gap) {
    return {
        {"route_tolerance", "Route tolerance",
         "How near a flight must come to its runway, or to the runway's extended axis.",
         bind::distance(route_tolerance, {1, 10'000}), advanced},
        {"route_gap", "Longest gap to the runway",
         "A flight that stops on the axis within this distance is joined to the runway.",
         bind::distance(route_gap, {0, 20'000}), advanced},
    };
}

Parameters concatenated(std::initializer_list<Parameters> parts) {
    Parameters all;
    for (const Parameters& part : parts) std::ranges::copy(part, std::back_inserter(all));
    return all;
}

Parameters with_risk_parameters(RiskOptions& options, Parameters own, Presence of_population,
                                const Destination& suggested) {
    Parameters all = concatenated(
        {airport_parameters(options), zone_parameters(options, of_population), std::move(own),
         details(options), tolerance_parameters(options.route_tolerance, options.route_gap),
         report_parameters(options, Presence::usual), breakdown_parameters(options)});
    for (Parameter& each : all) {
        if (each.value.output == &suggested) each.presence = Presence::suggested;
    }
    all.push_back(resume_parameter(options));
    return with_run_parameters(options, std::move(all));
}

}  // namespace terracast::risk
