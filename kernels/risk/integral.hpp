// What a density adds up to over the whole plane.
//
// Beside a straight leg, the coordinates s and t cover the ground once, and the density adds up to
// the probability of that leg. But the wedge outside a kink belongs to no s and adds more, while on
// the inside of an arc all that lies beyond its centre is lost.
#pragma once

#include "kernels/risk/location.hpp"

namespace terracast::kernels {

/// Found in the path's own coordinates, so it does not depend on any grid. It is exactly 1 for a
/// straight path and about a pad, if the density's factor is.
double integral_of(const Density& density);

}  // namespace terracast::kernels
