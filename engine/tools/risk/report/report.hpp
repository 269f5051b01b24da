// The HTML report of a risk calculation.
#pragma once

#include "engine/tools/risk/calculation.hpp"

namespace terracast::risk {

/// Builds the report. `write_results` adds a tool's own results, after the contours.
Page report_of(const RiskCalculation& calculation, Run& run,
               const std::map<std::string, double>& figures,
               const std::function<void(Page&)>& write_results);

}  // namespace terracast::risk
