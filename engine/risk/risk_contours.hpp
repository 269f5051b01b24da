// Polygons from any grid of risk, with what lies inside them.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/risk/options.hpp"

namespace terracast {

struct RiskContoursOptions : RunOptions, ZoneOptions {
    RasterInput input;
    Destination output;
};

Declaration declare(RiskContoursOptions& options);
Summary risk_contours(RiskContoursOptions options, const Feedback& feedback = {});

}  // namespace terracast
