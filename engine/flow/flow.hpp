// Where a landslide's mass flows to.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/flow/options.hpp"

namespace terracast {

struct FlowOptions : SlideOptions {
    std::optional<int> snapshot_every;
    RasterOutput output;
    RasterOutput peak_thickness;
    RasterOutput arrival_step;
    Destination footprint;
    RasterOutput snapshots;
};

Declaration declare(FlowOptions& options);
Summary flow(FlowOptions options, const Feedback& feedback = {});

}  // namespace terracast
