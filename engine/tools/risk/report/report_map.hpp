#pragma once

#include "engine/tools/risk/calculation.hpp"

namespace terracast::risk {

/// Returns an SVG map of the zones, routes and runways.
std::string map_of(const RiskCalculation& calculation);

}  // namespace terracast::risk
