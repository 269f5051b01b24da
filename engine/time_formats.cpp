// The spellings of dates and times that calendar.hpp reads, as formats of std::chrono::parse.
#include <algorithm>
#include <array>
#include <span>
#include <sstream>

#include "engine/calendar.hpp"
#include "engine/date_library.hpp"
#include "engine/text.hpp"

namespace terracast {

namespace {

using Formats = std::span<const char* const>;

// GDAL writes dates with slashes, so parameters take those beside ISO 8601's.
constexpr std::array iso_dates{"%Y-%m-%d", "%Y/%m/%d", "%Y%m%d"};
constexpr std::array iso_clocks{"%H:%M:%S", "%H:%M", "%H%M%S", "%H%M", "%H"};

// A month's name leaves no doubt about the order, so those formats count as year first.
constexpr std::array year_first_dates{"%Y-%m-%d", "%Y/%m/%d", "%Y%m%d",   "%Y.%m.%d", "%d %b %Y",
                                      "%d-%b-%Y", "%d-%b-%y", "%d %b %y", "%b %d %Y", "%b %d, %Y"};
constexpr std::array day_first_dates{"%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y",
                                     "%d/%m/%y", "%d.%m.%y", "%d-%m-%y"};
constexpr std::array month_first_dates{"%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y",
                                       "%m/%d/%y", "%m.%d.%y", "%m-%d-%y"};
// The last format is how OpenDocument stores a time of day.
constexpr std::array table_clocks{"%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%I %p",
                                  "%H%M%S",   "%H%M",  "%H",          "%H.%M.%S", "PT%HH%MM%SS"};

/// Parses the start of `text` into `value`, and gives the text that is left.
template <class Value>
std::optional<std::string_view> parse_start(std::string_view text, const char* format, Value& value,
                                            std::chrono::minutes* offset = nullptr) {
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    dates::from_stream(stream, format, value, static_cast<std::string*>(nullptr), offset);
    if (stream.fail()) return std::nullopt;
#ifdef TERRACAST_DATE_LIBRARY
    // Unlike the standard library, it takes 25:00 and 12:60 for a duration.
    if constexpr (requires { value.count(); }) {
        dates::fields<std::chrono::nanoseconds> clock;
        std::istringstream again{std::string(text)};
        dates::from_stream(again, format, clock);
        if (!clock.tod.in_conventional_range()) return std::nullopt;
    }
#endif
    return text.substr(text.size() - std::max<std::streamsize>(stream.rdbuf()->in_avail(), 0));
}

std::size_t leading_digits(std::string_view text) {
    return std::min(text.find_first_not_of("0123456789"), text.size());
}

/// Parses a time of day with an optional zone, as a Time on 1 January 1970.
std::optional<Time> parse_clock(std::string text, Formats formats) {
    if (const std::size_t digits = leading_digits(text); digits > 2 && digits % 2 == 1) {
        return std::nullopt;  // Ambiguous: 130 could be 1:30 or 13:0.
    }
    const bool ends_the_day = text.starts_with("24");
    if (ends_the_day) text.replace(0, 2, "00");
    std::ranges::replace(text, ',', '.');
    for (const char* const format : formats) {
        std::chrono::nanoseconds of_day{};
        const std::optional<std::string_view> zone = parse_start(text, format, of_day);
        if (!zone) continue;
        const Time time{std::chrono::duration<double>(of_day).count(), parse_utc_offset(*zone)};
        if (!zone->empty() && !time.offset) continue;
        if (!ends_the_day) return time;
        if (time.clock == 0) return Time{seconds_per_day, time.offset};
    }
    return std::nullopt;
}

std::optional<Time> parse_with(std::string_view given, Formats days, Formats clocks) {
    const std::string text = upper_case(trimmed(given));
    for (const char* const pattern : days) {
        const std::string_view format = pattern;
        dates::year_month_day date{};
        std::optional<std::string_view> rest = parse_start(text, pattern, date);
        if (!rest) continue;
        // %Y also takes fewer than four digits, and %Y%m%d fewer than eight.
        const int year = static_cast<int>(date.year());
        const bool is_compact = format == "%Y%m%d";
        const bool is_whole = format.starts_with("%Y")
                                  ? leading_digits(text) >= (is_compact ? 8U : 4U)
                                  : year >= 1000;
        if (!is_whole || year < 1 || year > 3000) continue;

        const double midnight = Zone{}.midnight_of(std::chrono::sys_days(dates::sys_days(date)));
        if (rest->empty()) return Time{midnight};
        const std::size_t separator = std::min(rest->find_first_not_of("T :,_"), rest->size());
        if (separator == 0 && !is_compact) continue;
        if (const auto time = parse_clock(std::string(rest->substr(separator)), clocks)) {
            return Time{midnight + time->clock, time->offset};
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<double> parse_utc_offset(std::string_view text) {
    std::string zone = upper_case(trimmed(text));
    if (zone == "Z" || zone == "UT" || zone == "UTC" || zone == "GMT") return 0;
    if (zone.starts_with("UTC") || zone.starts_with("GMT")) zone.erase(0, 3);
    if (!zone.starts_with('+') && !zone.starts_with('-')) return std::nullopt;
    if (zone.size() == 2) zone += ":00";
    for (const char* const format : {"%H%Ez", "%H%z"}) {
        std::chrono::hours unused{};  // An offset cannot be parsed alone.
        std::chrono::minutes offset{};
        if (parse_start("00" + zone, format, unused, &offset) == "" &&
            abs(offset) <= std::chrono::hours(14)) {
            return seconds_per_minute * static_cast<double>(offset.count());
        }
    }
    return std::nullopt;
}

std::optional<Time> Time::parse(std::string_view text) {
    return parse_with(text, iso_dates, iso_clocks);
}

std::optional<Time> parse_time(std::string_view text, DateOrder order) {
    const std::array<Formats, 3> days{year_first_dates, day_first_dates, month_first_dates};
    return parse_with(text, days.at(static_cast<std::size_t>(order)), table_clocks);
}

}  // namespace terracast
