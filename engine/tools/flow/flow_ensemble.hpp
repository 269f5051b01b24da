// The flow_ensemble tool. docs/flow.md has the method.
#pragma once

#include "engine/tools/flow/options.hpp"

namespace terracast {

struct FlowEnsembleOptions : SlideOptions, SlideRanges {
    int members = 100;
    int seed = 1;
    std::vector<double> percentiles{10, 50, 90};
    RasterOutput output;
    RasterOutput thickness;
    Destination runs;
};

Declaration declare(FlowEnsembleOptions& options);
TERRACAST_API Summary flow_ensemble(FlowEnsembleOptions options, const Feedback& feedback = {});

}  // namespace terracast
