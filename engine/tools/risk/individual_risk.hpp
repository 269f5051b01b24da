// The individual_risk tool. docs/details/risk.md has the method.
#pragma once

#include "engine/tools/risk/options.hpp"

namespace terracast {

struct IndividualRiskOptions : RiskOptions {
    RasterOutput output;
};

Declaration declare(IndividualRiskOptions& options);
TERRACAST_API Summary individual_risk(IndividualRiskOptions options, const Feedback& feedback = {});

}  // namespace terracast
