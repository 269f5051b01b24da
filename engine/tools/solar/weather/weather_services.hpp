// What the weather services' CSV files mean by their columns and times.
#pragma once

#include "engine/tools/solar/weather/weather.hpp"

namespace terracast::solar {

/// What a file's preamble says.
struct WeatherPreamble {
    bool is_from_service = false;
    std::optional<WeatherStamp> stamp;
    bool is_typical = false;
    std::optional<double> offset;  ///< Seconds by which its clock is ahead of UTC.
    bool in_solar_time = false;    ///< Then `place` is known.
    double lag = 0;                ///< Seconds to add to each time.
    std::optional<Coordinates> place;
    std::optional<double> height;

    std::string text;
    std::string usual_unit;

    /// The unit of a column: in its own name, or in the note on it, or the service's usual one.
    std::string unit_of(const std::string& column) const;
};

/// Refuses light on a tilted plane.
WeatherPreamble preamble_of(const io::InputTable& table);

}  // namespace terracast::solar
