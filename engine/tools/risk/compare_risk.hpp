// The compare_risk tool. docs/risk-studies.md has the method.
#pragma once

#include "engine/tools/risk/options.hpp"

namespace terracast {

struct CompareRiskOptions : RunOptions, ZoneOptions, ReportOptions, CriterionOptions {
    RasterInput input;
    RasterInput baseline;
    std::string baseline_name;
    std::string fn;
    std::string baseline_fn;
    std::string permitted;
    std::string level_field;
    double permitted_level = 1e-6;
    RasterOutput output;
    Destination changes;
    Destination exceedance;
};

Declaration declare(CompareRiskOptions& options);
TERRACAST_API Summary compare_risk(CompareRiskOptions options, const Feedback& feedback = {});

}  // namespace terracast
