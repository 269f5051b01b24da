// The integral of a crash density over all the ground.
//
// Beside a straight leg, the coordinates s and t cover the ground once, and the density adds up to
// the probability of that leg. But the wedge outside a kink belongs to no s and adds more, while on
// the inside of an arc all that lies beyond its centre is lost.
#pragma once

#include "kernels/risk/location.hpp"

namespace terracast::kernels {

/// Integrates a density in the path's own coordinates, so the result does not depend on any grid.
/// It is exactly 1 for a straight path and about a pad, if the density's factor is 1.
double integral_of(const Density& density);

}  // namespace terracast::kernels
