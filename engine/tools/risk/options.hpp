// The options that the risk tools share, and their parameters.
// Lengths are ground metres, and risks yearly.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"

namespace terracast {

/// Options for the runways, and for the grid around them.
struct AirportOptions {
    std::string runways;
    std::string airport;
    std::string helipads;
    std::optional<Extent> extent;
    double cell_size = 25;
    std::string crs;  ///< The CRS of the output grid.
};

/// Options for the risk contours, and for what is counted within them.
struct ZoneOptions {
    std::vector<double> levels{1e-4, 1e-5, 1e-6, 1e-7, 1e-8};
    double weather_margin = 0;  ///< Percent more traffic, for the 1e-5 contour alone.
    std::string buildings;
    RasterInput population;
    RasterInput night_population;
    /// One field name, or two: for the day and for the night.
    std::vector<std::string> population_field;
    std::vector<ValueRange> population_nodata;
    RasterInput population_mask;
};

/// Options for the counts by district and by type of building, and for the risk at addresses.
struct BreakdownOptions {
    std::string districts;
    std::string district_field;
    std::string building_field;
    std::string addresses;
    Destination counts;
    Destination address_risk;
};

struct ReportOptions {
    Destination report;
    std::string title;
    std::string scenario;
    std::string date;  ///< Today's, in UTC, if empty.
    RasterInput background;
};

/// The line F = `criterion_frequency` / N ^ `criterion_slope`, which an FN curve should stay under.
struct CriterionOptions {
    std::optional<double> criterion_frequency;
    double criterion_slope = 2;
};

enum class BadRoutes : std::uint8_t { refuse, straight };

struct RiskOptions : RunOptions, AirportOptions, ZoneOptions, BreakdownOptions, ReportOptions {
    std::string routes;
    double route_tolerance = 100;
    double route_gap = 5000;
    BadRoutes bad_routes = BadRoutes::refuse;
    std::vector<std::string> traffic;
    std::string aircraft_types;
    /// Each accident type comes from the first that has it, or else from a built-in model. With one
    /// for each traffic table, a table's own comes first.
    std::vector<std::string> location_model;
    /// Each of these two lists has one item, or one for each traffic table.
    std::vector<std::string> rates{"nl_regional_2012"};
    std::vector<std::string> consequences;
    RasterInput terrain;
    std::vector<std::string> split_by;
    Destination contours;
    Destination densities;
};

namespace risk {

inline constexpr std::string_view tool_group = "Airport risk";

/// Returns the parameters of ZoneOptions. `presence` applies to the population parameter.
Parameters zone_parameters(ZoneOptions& options, Presence presence);

Parameters breakdown_parameters(BreakdownOptions& options);
Parameters report_parameters(ReportOptions& options, Presence of_report);
Parameters criterion_parameters(CriterionOptions& options);

// The parameters that routes_from_tracks shares with the risk tools.
Parameter runways_parameter(std::string& runways);
Parameter airport_parameter(std::string& airport, Presence presence);
Parameter aircraft_types_parameter(std::string& aircraft_types);
Parameters tolerance_parameters(double& route_tolerance, double& route_gap);

Parameters concatenated(std::initializer_list<Parameters> parts);

/// Returns all of a risk tool's parameters: those of the airport, its traffic and the zones, then
/// the tool's `own`, then the rest.
/// Dialogs ask for the `suggested` output besides the main one.
Parameters with_risk_parameters(RiskOptions& options, Parameters own, Presence of_population,
                                const Destination& suggested);

}  // namespace risk

}  // namespace terracast
