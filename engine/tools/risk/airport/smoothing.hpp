// Takes the noise out of recorded flight tracks.
#pragma once

#include <vector>

#include "kernels/risk/location.hpp"

namespace terracast::risk {

/// Simplifies each noisy run of straight legs by 25 m, with Douglas and Peucker's method. Arcs stay
/// arcs, and a run that was drawn, whose kinks are all part of its turns, stays as it is.
std::vector<kernels::Leg> without_noise(const std::vector<kernels::Leg>& legs);

}  // namespace terracast::risk
