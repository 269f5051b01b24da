// Measured sunlight, from an EPW file or a table. docs/details/sunlight.md gives their forms.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/geodesy/coordinates.hpp"
#include "kernels/common/progress.hpp"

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
    double direct_normal = 0;  ///< It counts only where the diffuse light is not known.

    bool is_gap() const;
};

struct Weather {
    std::string name;  ///< For messages.
    std::vector<std::string> files;
    std::optional<Station> station;
    /// The reading or the gap that an instant falls in. A gap beyond the data is infinite.
    std::function<Reading(double instant)> at;
    std::string coverage;  ///< A further sentence for the message about a gap.
};

/// `utc_offset` is in hours, for a table's times that have none.
Weather read_weather(const std::string& source, std::optional<WeatherStamp> stamp,
                     std::optional<double> utc_offset, Progress& progress);

/// A value as a file has it: NaN for the usual marks of a missing one, and 0 for a sensor's small
/// negative reading at night. Nothing for one that no sky gives.
std::optional<double> as_irradiance(double value);

}  // namespace terracast::solar
