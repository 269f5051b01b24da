// From the times in a weather table to instants: which zone's clock they are on.
#pragma once

#include "engine/io/table/time_columns.hpp"
#include "engine/tools/solar/weather/weather_services.hpp"

namespace terracast::solar {

/// Seconds, if it is an offset such as "1" or "+05:30", and not the name of a zone.
std::optional<double> fixed_offset_in(const std::string& weather_zone);

/// Each row's seconds from 1970 in UTC. A time with no offset of its own takes the first there is
/// of: `weather_zone`, the column's name, the preamble, and `utc_offset` in hours.
std::vector<double> instants_of(const io::ClockTimes& clock, const io::InputTable& table,
                                const WeatherPreamble& preamble, const std::string& weather_zone,
                                std::optional<double> utc_offset);

}  // namespace terracast::solar
