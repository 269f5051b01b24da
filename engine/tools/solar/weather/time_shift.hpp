// Detects an error in a weather file's times from its irradiance values.
//
// The closure equation, global = diffuse + direct normal x cos(zenith), holds only with the Sun
// where it really was.
#pragma once

#include "engine/tools/solar/weather/weather.hpp"

namespace terracast::solar {

/// Shifts the readings' times, and warns, if the closure equation then holds far better at the
/// station's longitude and latitude. Needs all three components, in rows of at most 3 hours.
void correct_time_shift(Weather& weather, Coordinates station, const Warn& warn,
                        Progress& progress);

}  // namespace terracast::solar
