// Clouds from twelve clear-sky indices: each month's real global light over a clear sky's.
#pragma once

#include <span>

#include "engine/tools/solar/schedule.hpp"
#include "engine/tools/solar/weather/station_sky.hpp"

namespace terracast::solar {

/// Clouds dim the beam more than the sky, so each month's light is split anew by how clear it is
/// (Page 1961). Months are those of `zone`.
CloudCover monthly_clouds(std::span<const double> indices, const StationSky& sky, Zone zone);

}  // namespace terracast::solar
