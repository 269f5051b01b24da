// Lays a route, or the runway's axis, out from a density's origin.
#pragma once

#include "engine/risk/model.hpp"
#include "engine/risk/routes.hpp"

namespace terracast::risk {

/// A route is taken from where it is on the runway, going away from it: onward for a take-off, and
/// backward for a landing. What comes before, such as taxiing, is cut off. One that does not leave
/// the runway so is an InputError that reads on from the route's name. No route is the axis.
kernels::Path path_for(const Location& location, const Runway& runway, const Route* route,
                       double tolerance);

}  // namespace terracast::risk
