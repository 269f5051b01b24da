// The risk_contours tool. docs/details/risk.md has the method.
#pragma once

#include "engine/tools/risk/options.hpp"

namespace terracast {

struct RiskContoursOptions : RunOptions, ZoneOptions, BreakdownOptions {
    RasterInput input;
    Destination output;
};

Declaration declare(RiskContoursOptions& options);
TERRACAST_API Summary risk_contours(RiskContoursOptions options, const Feedback& feedback = {});

}  // namespace terracast
