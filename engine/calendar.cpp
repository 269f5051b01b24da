#include "engine/calendar.hpp"

#include <fmt/format.h>

#include <cmath>
#include <regex>

#include "engine/text.hpp"

namespace terracast {

namespace {

namespace chrono = std::chrono;

constexpr std::size_t longest_time = 48;  // letters

int number_in(const std::ssub_match& part) { return part.matched ? std::stoi(part) : 0; }

}  // namespace

std::optional<double> parse_utc_offset(std::string_view text) {
    static const std::regex form(R"(Z|UTC|([+-])(\d\d?)(?::([0-5]\d))?|([+-])(\d\d)([0-5]\d))");
    const std::string letters = upper_case(trimmed(text));
    std::smatch parts;
    if (!std::regex_match(letters, parts, form)) return std::nullopt;
    const int sign = parts[4].matched ? 4 : 1;
    const double seconds = seconds_per_hour * number_in(parts[sign + 1]) +
                           seconds_per_minute * number_in(parts[sign + 2]);
    if (seconds > 14 * seconds_per_hour) return std::nullopt;
    return parts[sign] == "-" ? -seconds : seconds;
}

std::optional<Time> Time::parse(std::string_view text) {
    // GDAL writes a table's dates with slashes. With the year first, they are not ambiguous.
    static const std::regex extended(
        R"((\d{4})[-/](\d\d?)[-/](\d\d?)(?:(?:T| +)(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? *([ZU+-].*)?)?)");
    static const std::regex basic(
        R"((\d{4})(\d\d)(\d\d)(?:[T:](\d\d)(\d\d)(?:(\d\d)(?:[.,](\d+))?)?([ZU+-].*)?)?)");
    const std::string letters = upper_case(trimmed(text));
    std::smatch parts;
    if (letters.size() > longest_time ||
        !(std::regex_match(letters, parts, extended) || std::regex_match(letters, parts, basic))) {
        return std::nullopt;
    }
    const int year = number_in(parts[1]);
    const chrono::year_month_day date =
        chrono::year(year) / number_in(parts[2]) / number_in(parts[3]);
    const int minute = number_in(parts[5]);
    const double second = number_in(parts[6]) + to_number("0." + parts[7].str()).value_or(0);
    const double of_day =
        seconds_per_hour * number_in(parts[4]) + seconds_per_minute * minute + second;
    if (!date.ok() || year < 1 || year > 3000 || minute > 59 || second >= 61 ||
        of_day > seconds_per_day) {
        return std::nullopt;
    }
    const Time time{Zone{}.midnight_of(date) + of_day, parse_utc_offset(parts[8].str())};
    if (parts[8].matched && !time.offset) return std::nullopt;
    return time;
}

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
