// The momentum_flow tool. docs/momentum-flow.md has the method.
#pragma once

#include "engine/io/vector/points.hpp"
#include "engine/tools/flow/momentum/momentum_options.hpp"

namespace terracast {

struct MomentumFlowOptions : MomentumOptions {
    bool separate_events = false;
    std::vector<double> zone_levels;  ///< By default, those of the material.
    std::optional<double> snapshot_every;
    PointsInput gauges;
    RasterOutput output;
    RasterOutput final_thickness;
    RasterOutput peak_speed;
    RasterOutput peak_pressure;
    RasterOutput arrival_time;
    RasterOutput snapshots;
    Destination footprint;
    Destination zones;
    Destination profile;
    Destination plot;
    Destination gauge_series;
};

Declaration declare(MomentumFlowOptions& options);
TERRACAST_API Summary momentum_flow(MomentumFlowOptions options, const Feedback& feedback = {});

}  // namespace terracast
