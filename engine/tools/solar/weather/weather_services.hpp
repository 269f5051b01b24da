// Recognises the weather services' CSV files, and their conventions for columns and times.
#pragma once

#include "engine/tools/solar/weather/weather.hpp"

namespace terracast::solar {

/// The metadata in a weather table's preamble: its header and the rows above it.
struct WeatherPreamble {
    bool is_from_service = false;
    std::optional<WeatherStamp> stamp;
    bool is_typical = false;
    std::optional<double> offset;  ///< Seconds by which the file's clock is ahead of UTC.
    bool in_solar_time = false;    ///< Times are true solar time. If set, `place` is known.
    double lag = 0;                ///< Seconds to add to each time.
    std::optional<Coordinates> place;
    std::optional<double> height;

    std::string text;
    std::string usual_unit;

    /// Returns a column's unit: from its name, or else from the preamble's note on it, or else the
    /// service's usual unit.
    std::string unit_of(const std::string& column) const;
};

/// Parses a table's preamble. Throws if the irradiance is for a tilted plane.
WeatherPreamble preamble_of(const io::InputTable& table);

}  // namespace terracast::solar
