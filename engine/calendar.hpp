// Dates and times, on the Gregorian calendar with no leap seconds. The computer's zone is never
// used.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/core/api.hpp"

namespace terracast {

inline constexpr double seconds_per_minute = 60;
inline constexpr double seconds_per_hour = 3600;
inline constexpr double seconds_per_day = 86'400;

/// As it was written, which may leave the zone open.
struct Time {
    double clock = 0;              ///< Seconds from 1970 on the clock of its zone.
    std::optional<double> offset;  ///< Seconds by which that clock is ahead of UTC.

    /// ISO 8601, such as "2024-06-21T12:00+02:00", in the years 1 to 3000. A date is its midnight.
    TERRACAST_API static std::optional<Time> parse(std::string_view text);
};

/// Seconds for "Z", "UTC", "+02", "+0200" or "GMT-03:30".
std::optional<double> parse_utc_offset(std::string_view text);

enum class DateOrder : std::uint8_t { year_first, day_first, month_first };

/// A time as tables spell it, such as "6/21/24 1:00 PM", "21 Jun 2024" or "20240621:1300".
std::optional<Time> parse_time(std::string_view text, DateOrder order);

/// A fixed offset from UTC. Instants are seconds from 1970 in UTC.
struct Zone {
    double offset = 0;

    std::chrono::year_month_day date_at(double instant) const;
    double midnight_of(std::chrono::year_month_day date) const;
    Time time_at(double instant) const { return {instant + offset, offset}; }
    std::string text_at(double instant) const;
};

/// To the second, or finer if it has a fraction.
std::string to_text(const Time& time);
std::string to_text(std::chrono::year_month_day date);

}  // namespace terracast
