// The flock tool. docs/flock.md shows it in use.
#pragma once

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "engine/io/vector/points.hpp"
#include "kernels/flock/species.hpp"

namespace terracast {

/// The members of Species hold for birds that the table `species` says nothing else of.
struct FlockOptions : DemOptions, kernels::flock::Species {
    FlockOptions() { count = 100; }

    PointsInput release;
    PointsInput goal;
    double goal_radius = 100;
    std::optional<double> heading;
    std::string species;
    double box_size = 1000;

    std::optional<double> duration;
    double time_step = 0.1;
    std::optional<Time> start;
    std::optional<double> utc_offset;
    double wind_speed = 0;
    std::optional<double> wind_direction;
    std::optional<int> members;
    int seed = 1;

    PointsInput turbines;
    std::optional<double> hub_height;
    std::optional<double> rotor_diameter;
    double avoidance = 0;
    std::optional<double> rotor_bottom;
    std::optional<double> rotor_top;

    int sample = 100;
    std::optional<double> interval;
    RasterOutput output;
    RasterOutput rotor_density;
    Destination tracks;
    Destination positions;
    Destination heights;
    Destination transits;
};

Declaration declare(FlockOptions& options);
TERRACAST_API Summary flock(FlockOptions options, const Feedback& feedback = {});

}  // namespace terracast
