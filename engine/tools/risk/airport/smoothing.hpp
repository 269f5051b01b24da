// Takes the noise out of recorded flight tracks.
#pragma once

#include <vector>

#include "kernels/risk/location.hpp"

namespace terracast::risk {

/// Simplifies each noisy run of straight legs by Douglas-Peucker, with a tolerance of 25 m. Arcs
/// are kept, and so is a hand-drawn run, whose kinks are all part of its turns.
std::vector<kernels::Leg> without_noise(const std::vector<kernels::Leg>& legs);

}  // namespace terracast::risk
