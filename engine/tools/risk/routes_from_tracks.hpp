// The routes_from_tracks tool. docs/risk-tracks.md has the method.
#pragma once

#include "engine/calendar.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"
#include "engine/tools/risk/options.hpp"

namespace terracast {

using AircraftCategory = risk::Category;

struct RoutesFromTracksOptions : RunOptions {
    std::string tracks;
    std::string flight_field;
    std::string time_field;
    std::optional<DateOrder> date_order;
    std::string runways;
    std::string airport;
    std::string crs;
    double route_tolerance = 100;
    double route_gap = 5000;
    double route_length = 20'000;
    bool cluster = true;
    int max_routes = 40;  ///< For each runway and phase.
    std::optional<double> movements;
    std::string aircraft_types;
    std::optional<AircraftCategory> category;
    std::optional<int> generation;
    std::optional<double> mtow_kg;
    std::vector<double> day_hours;  ///< None, or the day's start and end on the tracks' clock.
    Destination output;
    Destination traffic;
    Destination dropped;
};

Declaration declare(RoutesFromTracksOptions& options);
TERRACAST_API Summary routes_from_tracks(RoutesFromTracksOptions options,
                                         const Feedback& feedback = {});

}  // namespace terracast
