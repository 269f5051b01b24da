// Measured sunlight, from an EPW file or a table. docs/weather.md gives their forms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/calendar.hpp"
#include "engine/geodesy/coordinates.hpp"
#include "engine/io/table/read_table.hpp"

namespace terracast::solar {

enum class WeatherStamp : std::uint8_t { end, middle, start };

struct Station {
    Coordinates place;  ///< Longitude and latitude.
    double height = 0;  ///< Metres above sea level.
};

/// Mean irradiance in W/m2 between two instants. NaN means unknown.
struct Reading {
    double start = 0;
    double end = 0;
    double global = 0;         ///< Global horizontal irradiance (GHI).
    double diffuse = 0;        ///< Diffuse horizontal irradiance (DHI).
    double direct_normal = 0;  ///< DNI. Used only where GHI or DHI is unknown.

    /// Whether the global light is neither known nor follows from the other two.
    bool is_gap() const;

    /// Whether the share of diffuse light must be estimated.
    bool is_global_alone() const;
};

struct Weather {
    std::string name;                  ///< For messages.
    std::optional<Coordinates> place;  ///< The station's longitude and latitude, from the file.
    std::optional<double> height;      ///< The station's metres above sea level, from the file.
    std::vector<Reading> readings;     ///< At least one, in order of time.
    Zone zone;                         ///< The time zone of the file's dates.
    bool is_typical = false;           ///< A typical year, whose year numbers are ignored.
};

/// The weather's source, how to read its times, and where it was measured.
struct WeatherOptions {
    std::string weather;
    std::optional<WeatherStamp> weather_stamp;
    std::string weather_zone;
    std::optional<DateOrder> date_order;
    std::optional<Point> station;
    std::optional<double> station_height;
};

/// Reads an EPW file or a table. `utc_offset`, in hours, applies to a table's times if nothing else
/// gives their zone.
Weather read_weather(const std::string& source, const WeatherOptions& options,
                     std::optional<double> utc_offset, const io::InputContext& context);

/// Converts a file's value, times `scale`, to W/m2. Returns NaN for the usual missing-value codes,
/// 0 for a sensor's small negative reading at night, and nothing for an impossible value.
std::optional<double> as_irradiance(double value, double scale = 1);

/// Seconds from a row's time to the end of its interval.
double seconds_to_end(WeatherStamp stamp, double interval);

}  // namespace terracast::solar
