// The momentum_flow_calibrate tool. docs/momentum-flow.md has the method.
#pragma once

#include "engine/tools/flow/momentum/momentum_options.hpp"

namespace terracast {

struct MomentumFlowCalibrateOptions : MomentumOptions, MomentumRanges {
    RasterInput observed;  ///< A raster, or a layer of polygons.
    int samples = 7;
    Destination output;
    RasterOutput comparison;
};

Declaration declare(MomentumFlowCalibrateOptions& options);
TERRACAST_API Summary momentum_flow_calibrate(MomentumFlowCalibrateOptions options,
                                              const Feedback& feedback = {});

}  // namespace terracast
