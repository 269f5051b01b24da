// The yearly chance that an aircraft crash kills a person who stays in one place.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/risk/options.hpp"

namespace terracast {

struct IndividualRiskOptions : RiskOptions {
    RasterOutput output;
};

Declaration declare(IndividualRiskOptions& options);
Summary individual_risk(IndividualRiskOptions options, const Feedback& feedback = {});

}  // namespace terracast
