#include "engine/tools/solar/weather/weather_clock.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include "engine/date_library.hpp"
#include "engine/geodesy/spa.hpp"
#include "engine/text.hpp"

namespace terracast::solar {

namespace {

namespace chrono = std::chrono;

/// Returns the UTC offset in a column's name, as in "time (UTC+1)", in seconds. Returns nothing,
/// not 0, if the number after "UTC" cannot be read.
std::optional<double> offset_named_in(std::string names) {
    static const std::regex zone(R"((?:utc|gmt)(?:([+-][0-9:]+)(?![.,0-9:]))?([^a-z]*))");
    std::erase_if(names, [](char letter) { return letter == ' ' || letter == '_'; });
    std::smatch parts;
    if (!std::regex_search(names, parts, zone)) return std::nullopt;
    if (parts[1].matched) return parse_utc_offset(parts[1].str());
    return parts[2].str().find_first_of("123456789") == std::string::npos ? std::optional(0.0)
                                                                          : std::nullopt;
}

/// Finds a time zone abbreviation such as CEST, PDT or BST, for an error message. Some stand for
/// several zones, so none is interpreted.
std::optional<std::string> abbreviation_in(const std::string& names) {
    static const std::regex zone("[^a-z]([a-z]{1,2}[des]t)[^a-z]");
    std::smatch parts;
    if (!std::regex_search(names, parts, zone)) return std::nullopt;
    return upper_case(parts[1].str());
}

InputError no_zone(const io::InputTable& table, const io::Row& row, const io::ClockTimes& clock) {
    if (const std::optional<std::string> zone = abbreviation_in(clock.names)) {
        return table.bad_cell(
            row, clock.column,
            fmt::format(
                "has no offset, and an abbreviation such as {} in the header is not read. Set "
                "`utc_offset` to its hours ahead of UTC, or head the column as in 'time (UTC+2)'",
                *zone));
    }
    return table.bad_cell(row, clock.column,
                          "names no time zone. Set `utc_offset` to its hours ahead of UTC");
}

/// Converts true solar time, which is 12:00 when the Sun is over the station's meridian, to UTC.
double instant_of_solar_time(double clock, double longitude) {
    constexpr double seconds_per_degree = 240;
    const double mean = clock - longitude * seconds_per_degree;
    const double solar_clock =
        seconds_per_day / 2 + (longitude - sun_at(mean).subsolar_point.x) * seconds_per_degree;
    return std::round(mean - std::remainder(solar_clock - clock, seconds_per_day));
}

/// Throws if the table's clock seems to follow summer time: it lacks an hour early on a Sunday in
/// spring, which the day before or after has.
void check_for_summer_time(const io::ClockTimes& clock, const io::InputTable& table) {
    std::set<double> all;
    for (const Time& time : clock.times) all.insert(time.clock);
    for (std::size_t index = 0; index < clock.times.size(); ++index) {
        const Time& time = clock.times[index];
        const auto here = all.find(time.clock);
        if (time.offset || here == all.begin() || std::next(here) == all.end()) continue;
        const double step = *std::next(here) - time.clock;
        const double missing = time.clock - step;
        if (step > seconds_per_hour || missing - *std::prev(here) != seconds_per_hour) continue;

        const chrono::year_month_day date = Zone{}.date_at(missing);
        const auto month = static_cast<unsigned>(date.month());
        if (chrono::weekday(date) == chrono::Sunday && (month % 6 == 3 || month % 6 == 4) &&
            missing - Zone{}.midnight_of(date) < 4 * seconds_per_hour &&
            (all.contains(missing - seconds_per_day) || all.contains(missing + seconds_per_day))) {
            throw table.bad_cell(
                table.rows[index], clock.column,
                "follows a missing hour, as when the clocks go forward for summer time. Set "
                "`weather_zone` to a zone such as Europe/Berlin or, if the clock never changes, to "
                "its offset such as +01:00");
        }
    }
}

std::vector<double> instants_in_zone(const io::ClockTimes& clock, const io::InputTable& table,
                                     const std::string& name) {
    const dates::time_zone* zone = nullptr;
    try {
        zone = dates::locate_zone(name);
    } catch (const std::runtime_error&) {
        throw InputError(
            "`weather_zone` must be an offset such as +01:00 or a zone such as Europe/Berlin, not "
            "'{:.60}'.",
            name);
    }
    const bool runs_forward = clock.times.front().clock <= clock.times.back().clock;
    std::set<double> repeated;
    std::vector<double> instants;
    for (const Time& time : clock.times) {
        const dates::local_info local =
            zone->get_info(dates::local_seconds(chrono::seconds(std::llround(time.clock))));
        if (!time.offset && local.result == dates::local_info::nonexistent) {
            throw table.bad_cell(table.rows[instants.size()], clock.column,
                                 fmt::format("is a time that the clocks of {} skip. If this clock "
                                             "never changes, set `weather_zone` to its offset",
                                             name));
        }
        // When the clocks go back, an hour comes twice.
        const bool is_second = local.result == dates::local_info::ambiguous &&
                               repeated.insert(time.clock).second != runs_forward;
        const chrono::seconds offset = (is_second ? local.second : local.first).offset;
        instants.push_back(time.clock - time.offset.value_or(static_cast<double>(offset.count())));
    }
    return instants;
}

}  // namespace

std::optional<double> fixed_offset_in(const std::string& weather_zone) {
    const double hours = to_number(weather_zone).value_or(HUGE_VAL);
    return std::abs(hours) <= 14 ? hours * seconds_per_hour : parse_utc_offset(weather_zone);
}

std::vector<double> instants_of(const io::ClockTimes& clock, const io::InputTable& table,
                                const WeatherPreamble& preamble, const std::string& weather_zone,
                                std::optional<double> utc_offset) {
    std::optional<double> offset = fixed_offset_in(weather_zone);
    if (!offset && !weather_zone.empty()) return instants_in_zone(clock, table, weather_zone);
    if (!offset) offset = offset_named_in(clock.names);
    if (!offset) offset = preamble.offset;
    const bool in_solar_time = !offset && preamble.in_solar_time;
    if (!offset && !in_solar_time && utc_offset) {
        check_for_summer_time(clock, table);
        offset = *utc_offset * seconds_per_hour;
    }

    std::vector<double> instants;
    for (const Time& time : clock.times) {
        if (const std::optional<double> lead = time.offset ? time.offset : offset) {
            instants.push_back(time.clock - *lead);
        } else if (in_solar_time) {
            instants.push_back(
                instant_of_solar_time(time.clock, preamble.place.value_or(Coordinates{}).x));
        } else {
            throw no_zone(table, table.rows[instants.size()], clock);
        }
    }
    return instants;
}

}  // namespace terracast::solar
