#pragma once

#include "engine/tools/solar/weather/weather.hpp"
#include "engine/tools/terrain/tiled_dem.hpp"

namespace terracast::solar {

/// Returns the weather station's longitude and latitude: from the user's `point`, or else from the
/// file, or else the DEM's middle.
Coordinates station_place(std::optional<Coordinates> of_file, const std::optional<Point>& point,
                          const TiledDem& terrain, const Warn& warn);

/// Estimates the station's metres above sea level from the DEM.
/// `terrain` must have been read, and `sea_level` is in the DEM's heights.
double station_height(const std::optional<Point>& point, TiledDem& terrain, double sea_level,
                      Progress& progress);

}  // namespace terracast::solar
