// Finds the settings with which a flow best matches one that was observed.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/flow/options.hpp"

namespace terracast {

struct FlowCalibrateOptions : SlideOptions, SlideRanges {
    RasterInput observed;  ///< Or a layer of polygons.
    int samples = 11;
    Destination output;
    RasterOutput comparison;
};

Declaration declare(FlowCalibrateOptions& options);
Summary flow_calibrate(FlowCalibrateOptions options, const Feedback& feedback = {});

}  // namespace terracast
