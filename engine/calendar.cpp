#include "engine/calendar.hpp"

#include <fmt/format.h>

#include <cmath>

namespace terracast {

namespace chrono = std::chrono;

chrono::year_month_day Zone::date_at(double instant) const {
    return chrono::sys_days(
        chrono::days(static_cast<int>(std::floor((instant + offset) / seconds_per_day))));
}

double Zone::midnight_of(chrono::year_month_day date) const {
    return static_cast<double>(chrono::sys_days(date).time_since_epoch().count()) *
               seconds_per_day -
           offset;
}

std::string Zone::text_at(double instant) const { return to_text(time_at(instant)); }

std::string to_text(chrono::year_month_day date) {
    return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string to_text(const Time& time) {
    const double clock = std::round(1000 * time.clock) / 1000;
    const chrono::year_month_day date = Zone{}.date_at(clock);
    const std::int64_t milliseconds = std::llround(1000 * (clock - Zone{}.midnight_of(date)));
    std::string text = fmt::format("{}T{:02}:{:02}:{:02}", to_text(date), milliseconds / 3'600'000,
                                   milliseconds / 60'000 % 60, milliseconds / 1000 % 60);
    if (milliseconds % 1000 != 0) text += fmt::format(".{:03}", milliseconds % 1000);
    if (!time.offset) return text;
    const auto minutes = std::lround(std::abs(*time.offset) / seconds_per_minute);
    if (minutes == 0) return text + "Z";
    return fmt::format("{}{}{:02}:{:02}", text, *time.offset < 0 ? '-' : '+', minutes / 60,
                       minutes % 60);
}

}  // namespace terracast
