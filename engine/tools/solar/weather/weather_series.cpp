#include "engine/tools/solar/weather/weather_series.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::solar {

namespace {

namespace chrono = std::chrono;

constexpr chrono::month_day leap_day = chrono::February / 29;
constexpr chrono::month_day before_leap_day = chrono::February / 28;

chrono::month_day day_of(chrono::year_month_day date) { return date.month() / date.day(); }

Reading gap_between(double start, double end) {
    return {start, end, std::nan(""), std::nan(""), std::nan("")};
}

Reading later_by(Reading reading, double seconds) {
    reading.start += seconds;
    reading.end += seconds;
    return reading;
}

Reading reading_at(double instant, const std::vector<Reading>& readings) {
    const auto next = std::ranges::upper_bound(readings, instant, {}, &Reading::end);
    if (next != readings.end() && next->start <= instant) return *next;
    return gap_between(next == readings.begin() ? -HUGE_VAL : std::prev(next)->end,
                       next == readings.end() ? HUGE_VAL : next->start);
}

}  // namespace

WeatherSeries::WeatherSeries(Weather weather) : weather_(std::move(weather)) {
    const Zone zone = weather_.zone;
    std::map<chrono::year_month_day, std::vector<Reading>> dates;
    for (const Reading& reading : weather_.readings) {
        const chrono::year_month_day date = zone.date_at((reading.start + reading.end) / 2);
        dates[date].push_back(later_by(reading, -zone.midnight_of(date)));
    }
    // A year's first or last rows may belong to a date of the year beside it, or of a leap day.
    constexpr std::size_t most_dates = 366 + 24;
    if (dates.size() > most_dates && !weather_.is_typical) return;
    for (auto& [date, readings] : dates) {
        std::vector<Reading>& day = days_[day_of(date)];
        for (const Reading& reading : readings) {
            const auto next = std::ranges::upper_bound(day, reading.start, {}, &Reading::end);
            if (next == day.end() || next->start >= reading.end) day.insert(next, reading);
        }
    }
    if (days_.contains(leap_day) && days_.contains(before_leap_day) &&
        2 * days_.at(leap_day).size() < days_.at(before_leap_day).size()) {
        days_.erase(leap_day);
    }
    if (weather_.is_typical) return;
    if (days_.size() < 365) days_.clear();
    // The months of a typical year come from several years.
    weather_.is_typical =
        !days_.empty() &&
        weather_.readings.back().end - weather_.readings.front().start > 2 * 365 * seconds_per_day;
}

Reading WeatherSeries::at(double instant) const {
    if (weather_.is_typical) return in_any_year(instant);
    const Reading own = reading_at(instant, weather_.readings);
    // Another year's data is used only beyond the ends of the data, and for a missing leap day.
    const bool is_leap_day = day_of(weather_.zone.date_at(instant)) == leap_day &&
                             own.end - own.start >= seconds_per_day;
    if (days_.empty() || !own.is_gap() || (std::isfinite(own.end - own.start) && !is_leap_day)) {
        return own;
    }
    return in_any_year(instant);
}

Reading WeatherSeries::in_any_year(double instant) const {
    const Zone zone = weather_.zone;
    const double today = zone.midnight_of(zone.date_at(instant));
    Reading gap = gap_between(today - seconds_per_day / 2, today + 1.5 * seconds_per_day);
    // An interval may reach across midnight.
    for (const double midnight : {today, today - seconds_per_day, today + seconds_per_day}) {
        const chrono::month_day date = day_of(zone.date_at(midnight));
        const auto day =
            days_.find(date == leap_day && !days_.contains(date) ? before_leap_day : date);
        if (day == days_.end()) continue;
        const Reading found = later_by(reading_at(instant - midnight, day->second), midnight);
        if (!found.is_gap()) return found;
        gap = gap_between(std::max(gap.start, found.start), std::min(gap.end, found.end));
    }
    return gap;
}

Period WeatherSeries::period(std::optional<Zone> clock) const {
    const Zone zone = clock.value_or(weather_.zone);
    const Reading& first = weather_.readings.front();
    if (!weather_.is_typical || days_.size() < 365) {
        return {first.start, weather_.readings.back().end, zone};
    }
    chrono::year year = zone.date_at(first.end + seconds_per_day).year();
    if (year.is_leap()) --year;
    return {zone.midnight_of(year / 1 / 1), zone.midnight_of((year + chrono::years(1)) / 1 / 1),
            zone};
}

std::string WeatherSeries::coverage(Zone zone) const {
    if (!days_.empty()) return {};
    const Reading& first = weather_.readings.front();
    return fmt::format(" Its rows count for {:g} minutes each, from {} to {}.",
                       (first.end - first.start) / seconds_per_minute, zone.text_at(first.start),
                       zone.text_at(weather_.readings.back().end));
}

void WeatherSeries::check_dates(const Period& period, const Warn& warn) const {
    if (days_.empty() || weather_.is_typical) return;
    const double first = weather_.readings.front().start;
    const double last = weather_.readings.back().end;
    const double covered = std::fdim(std::min(last, period.end), std::max(first, period.start));
    if (covered >= 0.99 * (period.end - period.start)) return;
    warn(fmt::format("{} runs from {} to {}. Other dates take the same days of that year.", name(),
                     period.zone.text_at(first), period.zone.text_at(last)));
}

}  // namespace terracast::solar
