// The series of kernels/common/bend.hpp, from true geodesics.
#pragma once

#include <functional>
#include <optional>

#include "kernels/common/bend.hpp"
#include "kernels/common/ground_metric.hpp"

namespace terracast {

/// The angle, in radians, by which a line of a Bend's `valid_metres` turns on the grid at most.
inline constexpr double greatest_valid_turn = 0.4;

/// Where the place at an offset truly lies, by its azimuth and distance. None if it is off the
/// globe.
using TrueOffset = std::function<std::optional<GroundOffset>(GridOffset)>;

/// Lines stay straight at a place that has too little of the globe around it, such as a pole.
kernels::Bend fit_bend(const GroundMetric& metric, const TrueOffset& true_offset);

}  // namespace terracast
