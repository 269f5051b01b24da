// The series of kernels/rays/bend.hpp, from true geodesics.
#pragma once

#include <functional>
#include <optional>

#include "kernels/core/ground_metric.hpp"
#include "kernels/rays/bend.hpp"

namespace terracast {

/// Where the place at an offset truly lies, by its azimuth and distance. None if it is off the
/// globe.
using TrueOffset = std::function<std::optional<GroundOffset>(GridOffset)>;

/// Bend::singular() at a place that has too little of the globe around it.
kernels::Bend fit_bend(const GroundMetric& metric, const TrueOffset& true_offset);

/// The same bend, for the lines that are short enough to take it from any place within `cells`.
kernels::Bend shared_within(double cells, kernels::Bend bend, const GroundMetric& metric);

}  // namespace terracast
