// CRSs in which a metre on the map is a metre on the ground.
#pragma once

#include "engine/geodesy/crs.hpp"
#include "kernels/core/ground_metric.hpp"

namespace terracast {

/// A step of one unit in x, and one in y, on the ground.
GroundMetric ground_metric_at(const Crs& crs, Coordinates at);

/// Whether lengths there are within 0.3% in every direction, which national grids and UTM are.
/// One that is not on the globe must be in metres.
bool is_true_to_scale(const Crs& crs, Coordinates at);

/// The UTM zone of WGS 84 there, as "EPSG:32631". `crs` is on the globe.
std::string utm_code_at(const Crs& crs, Coordinates at);

}  // namespace terracast
