// The irradiation tool. docs/details/sunlight.md has the method.
#pragma once

#include "engine/tools/solar/options.hpp"
#include "engine/tools/solar/weather/weather.hpp"

namespace terracast {

using solar::WeatherStamp;

enum class Interval : std::uint8_t { total, month, day };

struct IrradiationOptions : LightMapOptions, solar::WeatherOptions {
    double step = 30;  ///< Minutes.
    Interval interval = Interval::total;
    std::string weather;
    std::optional<Point> station;
    std::optional<double> station_height;
    std::vector<double> clear_sky_index;  ///< Twelve values from January on, or none.

    RasterOutput sun_hours;
};

Declaration declare(IrradiationOptions& options);
TERRACAST_API Summary irradiation(IrradiationOptions options, const Feedback& feedback = {});

}  // namespace terracast
