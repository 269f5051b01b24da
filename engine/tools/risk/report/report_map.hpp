#pragma once

#include "engine/tools/risk/study.hpp"

namespace terracast::risk {

/// Returns an SVG map of the zones, routes and runways.
std::string map_of(const Study& study);

}  // namespace terracast::risk
