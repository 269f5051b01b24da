// Fits the series of kernels/rays/bend.hpp to true geodesics.
#pragma once

#include <functional>
#include <optional>

#include "kernels/core/ground_metric.hpp"
#include "kernels/rays/bend.hpp"

namespace terracast {

/// Returns the true ground offset, by geodesic azimuth and distance, of a grid offset, or nothing
/// if it is off the globe.
using TrueOffset = std::function<std::optional<GroundOffset>(GridOffset)>;

/// Fits the bend series around one place. Returns Bend::singular() if the place has too little of
/// the globe around it.
kernels::Bend fit_bend(const GroundMetric& metric, const TrueOffset& true_offset);

/// Returns `bend` with `longest_metres` reduced, so that it also holds for lines that start up to
/// `cells` cells away.
kernels::Bend shared_within(double cells, kernels::Bend bend, const GroundMetric& metric);

}  // namespace terracast
