#pragma once

#include "engine/solar/weather.hpp"
#include "engine/terrain/landscape.hpp"

namespace terracast::solar {

/// Where the weather was measured: as the user says, or else the file, or else as the DEM suggests.
/// The landscape must have been read. `sea_level` is in its heights.
Station station_for(const Weather& weather, const std::optional<Point>& point,
                    std::optional<double> height, Landscape& landscape, double sea_level,
                    const Warn& warn, Progress& progress);

}  // namespace terracast::solar
