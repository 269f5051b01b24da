// Finds the reading for an instant. A typical year, or any whole year, serves every other year.
#pragma once

#include <map>

#include "engine/tools/solar/schedule.hpp"
#include "engine/tools/solar/weather/weather.hpp"

namespace terracast::solar {

class WeatherSeries {
public:
    explicit WeatherSeries(Weather weather);

    const std::string& name() const { return weather_.name; }

    /// The reading or the gap that an instant falls in. A gap beyond the data may be infinite.
    Reading at(double instant) const;

    /// A further sentence for the message about a gap.
    std::string coverage(Zone zone) const;

    /// Warns where a measured year stands in for other dates.
    void check_dates(const Period& period, const Warn& warn) const;

private:
    Reading in_any_year(double instant) const;

    Weather weather_;
    /// Each day's readings, with times from its midnight. Empty unless it serves other years.
    std::map<std::chrono::month_day, std::vector<Reading>> days_;
};

}  // namespace terracast::solar
