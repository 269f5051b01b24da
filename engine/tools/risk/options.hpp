// The options that the risk tools share, and their parameters.
// Lengths are ground metres, and risks yearly.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"

namespace terracast {

/// Options for the risk contours, and for what is counted within them.
struct ZoneOptions {
    std::vector<double> levels{1e-4, 1e-5, 1e-6, 1e-7, 1e-8};
    double weather_margin = 0;  ///< Percent more traffic, for the 1e-5 contour alone.
    std::string buildings;
    RasterInput population;
    RasterInput night_population;
    /// One field name, or two: for the day and for the night.
    std::vector<std::string> population_field;
};

struct RiskOptions : RunOptions, ZoneOptions {
    std::string runways;
    std::string airport;
    std::string helipads;
    std::string routes;
    double route_tolerance = 100;
    std::vector<std::string> traffic;
    std::string aircraft_types;
    /// Each of these three model lists has one item, or one for each traffic table.
    std::vector<std::string> location_model;
    std::vector<std::string> rates{"nl_regional_2012"};
    std::vector<std::string> consequences;
    RasterInput terrain;
    std::optional<Extent> extent;
    double cell_size = 25;
    std::string crs;  ///< The CRS of the output grid.
    std::vector<std::string> split_by;
    Destination contours;
    Destination report;
    Destination densities;
};

namespace risk {

inline constexpr std::string_view tool_group = "Airport risk";

/// Returns the parameters of ZoneOptions. `presence` applies to the population parameter.
Parameters zone_parameters(ZoneOptions& options, Presence presence);

/// Returns all of a risk tool's parameters: those of the airport, its traffic and the zones, then
/// the tool's `own`, then the rest.
/// Dialogs ask for the `suggested` output besides the main one.
Parameters with_risk_parameters(RiskOptions& options, Parameters own, Presence of_population,
                                const Destination& suggested);

}  // namespace risk

}  // namespace terracast
