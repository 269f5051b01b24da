#pragma once

#include "engine/solar/weather.hpp"

namespace terracast::solar {

/// read_weather(), for a table of times and irradiances.
Weather read_weather_table(const std::string& source, std::optional<WeatherStamp> stamp,
                           std::optional<double> utc_offset, Progress& progress);

}  // namespace terracast::solar
