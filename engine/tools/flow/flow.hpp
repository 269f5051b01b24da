// The flow tool. docs/details/flow.md has the method.
#pragma once

#include "engine/tools/flow/options.hpp"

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
TERRACAST_API Summary flow(FlowOptions options, const Feedback& feedback = {});

}  // namespace terracast
