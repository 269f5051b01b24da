#pragma once

#include "engine/tools/risk/study.hpp"

namespace terracast::risk {

/// The zones, routes and runways, as SVG.
std::string map_of(const Study& study);

}  // namespace terracast::risk
