// Finds an error in a weather file's times from its own light.
//
// Global = diffuse + direct normal x cos(zenith) holds only with the Sun where it really was.
#pragma once

#include "engine/tools/solar/weather/weather.hpp"

namespace terracast::solar {

/// Moves the readings, and warns, if that closure holds far better at other times for a station at
/// that longitude and latitude. It needs all three components, in rows of at most 3 hours.
void correct_time_shift(Weather& weather, Coordinates station, const Warn& warn,
                        Progress& progress);

}  // namespace terracast::solar
