// CRSs in which a metre on the map is a metre on the ground.
#pragma once

#include "engine/geodesy/crs.hpp"
#include "kernels/core/ground_metric.hpp"

namespace terracast {

/// Returns the ground offsets, in metres, of a step of one CRS unit in x and in y at `at`.
GroundMetric ground_metric_at(const Crs& crs, Coordinates at);

/// Whether map lengths at `at` are within 0.3% of ground metres in every direction, as in national
/// grids and UTM. A CRS that is not on the globe must be in metres.
bool is_true_to_scale(const Crs& crs, Coordinates at);

/// Returns the code of the WGS 84 UTM zone at `at`, as "EPSG:32631". `crs` must be on the globe.
std::string utm_code_at(const Crs& crs, Coordinates at);

}  // namespace terracast
