// EnergyPlus weather files. Their hours are local standard time, and name the interval's end.
#pragma once

#include "engine/tools/solar/weather/weather.hpp"

namespace terracast::solar {

/// Implements read_weather() for an EPW file.
Weather read_epw(const std::string& path, const WeatherOptions& options,
                 const io::InputContext& context);

}  // namespace terracast::solar
