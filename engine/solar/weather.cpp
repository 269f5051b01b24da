#include "engine/solar/weather.hpp"

#include <cmath>

#include "engine/io/paths.hpp"
#include "engine/solar/epw.hpp"
#include "engine/solar/weather_table.hpp"

namespace terracast::solar {

bool Reading::is_gap() const {
    return std::isnan(global) || (global > 0 && std::isnan(diffuse) && std::isnan(direct_normal));
}

std::optional<double> as_irradiance(double value) {
    // Clouds beside the Sun can lift a minute's mean far above the solar constant.
    constexpr double brightest = 2000;
    constexpr double darkest = -50;
    if (value >= darkest && value <= brightest) return std::max(value, 0.0);
    if (value <= -99 || std::trunc(value) == 9999 || std::isnan(value)) return std::nan("");
    return std::nullopt;
}

Weather read_weather(const std::string& source, std::optional<WeatherStamp> stamp,
                     std::optional<double> utc_offset, Progress& progress) {
    return io::extension_of(source) == "epw"
               ? read_epw(source)
               : read_weather_table(source, stamp, utc_offset, progress);
}

}  // namespace terracast::solar
