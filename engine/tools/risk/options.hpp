// The options that the risk tools share, and their parameters.
// Lengths are ground metres, and risks yearly.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"

namespace terracast {

/// Contours, and what is counted within them.
struct ZoneOptions {
    std::vector<double> levels{1e-4, 1e-5, 1e-6, 1e-7, 1e-8};
    double weather_margin = 0;  ///< Percent more traffic, for the 1e-5 contour alone.
    std::string buildings;
    RasterInput population;
    RasterInput night_population;
    std::vector<std::string> population_field;  ///< One, or that by day and that by night.
};

struct RiskOptions : RunOptions, ZoneOptions {
    std::string runways;
    std::string airport;
    std::string helipads;
    std::string routes;
    double route_tolerance = 100;
    std::vector<std::string> traffic;
    std::string aircraft_types;
    /// Each has one item, or one for each traffic table.
    std::vector<std::string> location_model;
    std::vector<std::string> rates{"nl_regional_2012"};
    std::vector<std::string> consequences;
    RasterInput terrain;
    std::optional<Extent> extent;
    double cell_size = 25;
    std::string crs;  ///< Of the grid.
    std::vector<std::string> split_by;
    Destination contours;
    Destination report;
    Destination densities;
};

namespace risk {

inline constexpr std::string_view tool_group = "Airport risk";

/// `presence` is that of the population.
Parameters zone_parameters(ZoneOptions& options, Presence presence);

/// The airport and its traffic, then a tool's own, then the rest.
Parameters with_risk_parameters(RiskOptions& options, Parameters own, Presence of_population);

}  // namespace risk

}  // namespace terracast
