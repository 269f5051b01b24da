#pragma once

#include "engine/solar/weather.hpp"
#include "engine/terrain/landscape.hpp"

namespace terracast::solar {

/// Where the weather was measured: as the user says, or else the file, or else as the DEM suggests.
/// The landscape must have been read.
Station station_for(const Weather& weather, const std::optional<Point>& point,
                    std::optional<double> height, Landscape& landscape, const Warn& warn,
                    Progress& progress);

}  // namespace terracast::solar
