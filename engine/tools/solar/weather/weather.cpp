#include "engine/tools/solar/weather/weather.hpp"

#include <cmath>

#include "engine/io/files/paths.hpp"
#include "engine/tools/solar/weather/epw.hpp"
#include "engine/tools/solar/weather/weather_table.hpp"

namespace terracast::solar {

bool Reading::is_gap() const { return std::isnan(global) && std::isnan(diffuse + direct_normal); }

bool Reading::is_global_alone() const {
    return global > 0 && std::isnan(diffuse) && std::isnan(direct_normal);
}

std::optional<double> as_irradiance(double value, double scale) {
    // Clouds beside the Sun can lift a minute's mean far above the solar constant.
    constexpr double brightest = 2000;
    constexpr double darkest = -50;
    if (value <= -99 || std::trunc(value) == 9999 || std::isnan(value)) return std::nan("");
    if (value * scale < darkest || value * scale > brightest) return std::nullopt;
    return std::max(value * scale, 0.0);
}

double seconds_to_end(WeatherStamp stamp, double interval) {
    if (stamp == WeatherStamp::end) return 0;
    return stamp == WeatherStamp::middle ? interval / 2 : interval;
}

Weather read_weather(const std::string& source, const WeatherOptions& options,
                     std::optional<double> utc_offset, const io::InputContext& context) {
    return io::extension_of(source) == "epw"
               ? read_epw(source, options, context)
               : read_weather_table(source, options, utc_offset, context);
}

}  // namespace terracast::solar
