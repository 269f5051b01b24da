// The momentum_flow_ensemble tool. docs/momentum-flow.md has the method.
#pragma once

#include "engine/tools/flow/momentum/momentum_options.hpp"

namespace terracast {

struct MomentumFlowEnsembleOptions : MomentumOptions, MomentumRanges {
    int members = 100;
    int seed = 1;
    std::vector<double> percentiles{10, 50, 90};
    RasterOutput output;
    RasterOutput thickness;
    RasterOutput pressure;
    Destination runs;
};

Declaration declare(MomentumFlowEnsembleOptions& options);
TERRACAST_API Summary momentum_flow_ensemble(MomentumFlowEnsembleOptions options,
                                             const Feedback& feedback = {});

}  // namespace terracast
