#pragma once

#include "engine/tools/solar/weather/weather.hpp"
#include "engine/tools/terrain/landscape.hpp"

namespace terracast::solar {

/// Where the weather was measured, in longitude and latitude: as the user says, or else the file,
/// or else in the DEM's middle.
Coordinates station_place(const Weather& weather, const std::optional<Point>& point,
                          const Landscape& landscape, const Warn& warn);

/// Its metres above sea level: as the file says, or else as the DEM suggests. The landscape must
/// have been read. `sea_level` is in its heights.
double station_height(const Weather& weather, const std::optional<Point>& point,
                      Landscape& landscape, double sea_level, Progress& progress);

}  // namespace terracast::solar
