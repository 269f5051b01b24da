#pragma once

#include "engine/tools/risk/calculation.hpp"

namespace terracast::risk {

/// Returns an SVG map of the zones, routes, runways and addresses.
std::string airport_map(const RiskCalculation& calculation);

}  // namespace terracast::risk
