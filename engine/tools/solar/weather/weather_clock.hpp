// Converts the clock times in a weather table to UTC instants, by finding their time zone.
#pragma once

#include "engine/io/table/time_columns.hpp"
#include "engine/tools/solar/weather/weather_services.hpp"

namespace terracast::solar {

/// Parses `weather_zone` as a UTC offset such as "1" or "+05:30", and returns seconds. Returns
/// nothing for a zone's name.
std::optional<double> fixed_offset_in(const std::string& weather_zone);

/// Returns each row's time in seconds from 1970 in UTC. A time with no offset of its own takes the
/// first one given by: `weather_zone`, the column's name, the preamble, `utc_offset` (hours).
std::vector<double> instants_of(const io::ClockTimes& clock, const io::InputTable& table,
                                const WeatherPreamble& preamble, const std::string& weather_zone,
                                std::optional<double> utc_offset);

}  // namespace terracast::solar
