// Builds a density's flight path from a route or the runway's axis, measured from its origin.
#pragma once

#include "engine/tools/risk/airport/routes.hpp"
#include "engine/tools/risk/model/model.hpp"

namespace terracast::risk {

/// Returns the path for `location` along `route`, or along the runway's axis if `route` is null.
/// The route goes through departure_of(), whose errors are passed on.
kernels::Path path_for(const Location& location, const Runway& runway, const Route* route,
                       double tolerance);

}  // namespace terracast::risk
