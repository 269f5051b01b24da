// The chance that a landslide reaches each cell, where its volume and friction are uncertain.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/flow/options.hpp"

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
Summary flow_ensemble(FlowEnsembleOptions options, const Feedback& feedback = {});

}  // namespace terracast
