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

/// Mean W/m2 between two instants. NaN is not known.
struct Reading {
    double start = 0;
    double end = 0;
    double global = 0;         ///< On level ground,
    double diffuse = 0;        ///< likewise.
    double direct_normal = 0;  ///< It counts only where one of the others is not known.

    /// Whether the global light is neither known nor follows from the other two.
    bool is_gap() const;

    /// Whether the share of diffuse light must be estimated.
    bool is_global_alone() const;
};

struct Weather {
    std::string name;  ///< For messages.
    std::vector<std::string> files;
    std::optional<Coordinates> place;  ///< The station's longitude and latitude, as the file says,
    std::optional<double> height;      ///< and its metres above sea level.
    std::vector<Reading> readings;     ///< At least one, in order of time.
    Zone zone;                         ///< Whose calendar the file follows.
    bool is_typical = false;           ///< Its years mean nothing.
    /// False if release 0.1.0 read it at other instants or for another station.
    bool reads_as_in_0_1 = true;
};

/// The parameters of `irradiation` that say how to read the times.
struct WeatherOptions {
    std::optional<WeatherStamp> weather_stamp;
    std::string weather_zone;
    std::optional<DateOrder> date_order;
};

/// `utc_offset` is in hours, for a table's times if nothing else gives their zone.
Weather read_weather(const std::string& source, const WeatherOptions& options,
                     std::optional<double> utc_offset, const io::TableContext& context);

/// A value as a file has it, times `scale`: NaN for the usual marks of a missing one, and 0 for a
/// sensor's small negative reading at night. Nothing for one that no sky gives.
std::optional<double> as_irradiance(double value, double scale = 1);

/// Seconds from a row's time to the end of its interval.
double seconds_to_end(WeatherStamp stamp, double interval);

}  // namespace terracast::solar
