// The flow_calibrate tool. docs/flow.md has the method.
#pragma once

#include "engine/tools/flow/options.hpp"

namespace terracast {

struct FlowCalibrateOptions : SlideOptions, SlideRanges {
    RasterInput observed;  ///< A raster, or a layer of polygons.
    int samples = 11;
    Destination output;
    RasterOutput comparison;
};

Declaration declare(FlowCalibrateOptions& options);
TERRACAST_API Summary flow_calibrate(FlowCalibrateOptions options, const Feedback& feedback = {});

}  // namespace terracast
