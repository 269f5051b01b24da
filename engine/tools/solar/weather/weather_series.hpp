// Looks up the weather reading for an instant. A typical year, or any whole year of data, is reused
// for all other years.
#pragma once

#include <map>

#include "engine/tools/solar/schedule.hpp"
#include "engine/tools/solar/weather/weather.hpp"

namespace terracast::solar {

class WeatherSeries {
public:
    explicit WeatherSeries(Weather weather);

    const std::string& name() const { return weather_.name; }

    /// Returns the reading or gap that contains an instant. A gap beyond the data may be infinite.
    Reading at(double instant) const;

    /// Returns the span of the readings, or one calendar year for a whole typical year. Its zone is
    /// by default the file's.
    Period period(std::optional<Zone> clock) const;

    bool is_typical() const { return weather_.is_typical; }

    /// Returns a sentence on the period that the data covers, for the error about a gap. It is
    /// empty if the data is reused for other years.
    std::string coverage(Zone zone) const;

    /// Warns where a measured year stands in for other dates.
    void check_dates(const Period& period, const Warn& warn) const;

private:
    Reading in_any_year(double instant) const;

    Weather weather_;
    /// Each day's readings, timed from its midnight. Empty unless the data is reused
    /// for other years.
    std::map<std::chrono::month_day, std::vector<Reading>> days_;
};

}  // namespace terracast::solar
