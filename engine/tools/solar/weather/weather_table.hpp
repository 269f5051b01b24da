#pragma once

#include "engine/tools/solar/weather/weather.hpp"

namespace terracast::solar {

/// Implements read_weather() for a table of times and irradiances.
Weather read_weather_table(const std::string& source, const WeatherOptions& options,
                           std::optional<double> utc_offset, const io::InputContext& context);

}  // namespace terracast::solar
