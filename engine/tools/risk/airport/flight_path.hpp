// Builds a density's flight path from a route or the runway's axis, measured from its origin.
#pragma once

#include "engine/tools/risk/airport/departure.hpp"
#include "engine/tools/risk/model/model.hpp"

namespace terracast::risk {

/// Returns the path for `location` along a route, or along the runway's axis if `departure` is
/// null.
kernels::Path path_for(const Location& location, const Runway& runway, const Departure* departure);

}  // namespace terracast::risk
