// Lays a route, or the runway's axis, out from a density's origin.
#pragma once

#include "engine/tools/risk/airport/routes.hpp"
#include "engine/tools/risk/model/model.hpp"

namespace terracast::risk {

/// The route is that of departure_of(), with its errors. No route is the axis.
kernels::Path path_for(const Location& location, const Runway& runway, const Route* route,
                       double tolerance);

}  // namespace terracast::risk
