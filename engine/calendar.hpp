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

/// A date and time as it was written, with or without a time zone.
struct Time {
    double clock = 0;              ///< Seconds from 1970 on the clock of its zone.
    std::optional<double> offset;  ///< Seconds by which that clock is ahead of UTC.

    /// Parses ISO 8601, such as "2024-06-21T12:00+02:00", in the years 1 to 3000. A date alone
    /// means its midnight.
    TERRACAST_API static std::optional<Time> parse(std::string_view text);
};

/// Parses a UTC offset such as "Z", "UTC", "+02", "+0200" or "GMT-03:30" into seconds.
std::optional<double> parse_utc_offset(std::string_view text);

enum class DateOrder : std::uint8_t { year_first, day_first, month_first };

/// Parses a time as tables spell it: "6/21/24 1:00 PM", "21 Jun 2024", "20240621:1300" and so on.
std::optional<Time> parse_time(std::string_view text, DateOrder order);

/// A fixed offset from UTC. Instants are seconds from 1970 in UTC.
struct Zone {
    double offset = 0;

    std::chrono::year_month_day date_at(double instant) const;
    double midnight_of(std::chrono::year_month_day date) const;
    Time time_at(double instant) const { return {instant + offset, offset}; }
    std::string text_at(double instant) const;
};

/// Formats a time as ISO 8601, with milliseconds only if it has a fraction of a second.
std::string to_text(const Time& time);
std::string to_text(std::chrono::year_month_day date);

}  // namespace terracast
