#include "engine/solar/epw.hpp"

#include <cmath>
#include <map>

#include "engine/calendar.hpp"
#include "engine/io/sheet.hpp"
#include "engine/text.hpp"

namespace terracast::solar {

namespace {

namespace chrono = std::chrono;

struct Field {
    std::size_t index;
    std::string_view name;
    double min;
    double max;
};

// In the line LOCATION.
constexpr Field latitude{6, "latitude", -90, 90};
constexpr Field longitude{7, "longitude", -180, 180};
constexpr Field time_zone{8, "time zone", -12, 14};
constexpr Field elevation{9, "elevation", -1000, 9999.9};

// In a line of data.
constexpr Field month{1, "month", 1, 12};
constexpr Field day{2, "day", 1, 31};
constexpr Field hour{3, "hour", 1, 24};
constexpr Field global{13, "global horizontal radiation", -1e9, 1e9};
constexpr Field direct_normal{14, "direct normal radiation", -1e9, 1e9};
constexpr Field diffuse{15, "diffuse horizontal radiation", -1e9, 1e9};

/// The year is left out: a typical year takes each month from another.
using Hour = std::pair<chrono::month_day, int>;

class Line {
public:
    Line(const io::Row& row, const std::string& file) : row_(row), file_(file) {}

    double number(const Field& field) const {
        const std::optional<double> value = to_number(text_of(field));
        if (value && *value >= field.min && *value <= field.max) return *value;
        throw bad(field, fmt::format("a number from {} to {}", field.min, field.max));
    }

    double light(const Field& field) const {
        if (text_of(field).empty()) return std::nan("");
        if (const std::optional<double> value = as_irradiance(number(field))) return *value;
        throw bad(field, "0 to 2000 Wh/m2, or 9999 where it is missing");
    }

    Hour when() const {
        const auto whole = [&](const Field& field) { return static_cast<int>(number(field)); };
        return {chrono::month(whole(month)) / whole(day), whole(hour)};
    }

private:
    const std::string& text_of(const Field& field) const {
        if (field.index < row_.cells.size()) return row_.cells[field.index];
        throw InputError(
            "{}, line {}, ends before the {}. It may be cut off, or not be separated by commas.",
            file_, row_.number, field.name);
    }

    InputError bad(const Field& field, std::string_view allowed) const {
        return InputError("{}, line {}: the {} is '{:.40}', and must be {}.", file_, row_.number,
                          field.name, text_of(field), allowed);
    }

    const io::Row& row_;
    const std::string& file_;
};

Reading reading_at(double instant, const std::map<Hour, Reading>& hours, Zone zone) {
    const chrono::year_month_day date = zone.date_at(instant);
    const double midnight = zone.midnight_of(date);
    const int passed = static_cast<int>((instant - midnight) / seconds_per_hour);

    auto found = hours.find({date.month() / date.day(), passed + 1});
    if (found == hours.end() && date.month() / date.day() == chrono::February / 29) {
        found = hours.find({chrono::February / 28, passed + 1});
    }
    Reading reading = found != hours.end() ? found->second : Reading{.global = std::nan("")};
    reading.start = midnight + passed * seconds_per_hour;
    reading.end = reading.start + seconds_per_hour;
    return reading;
}

}  // namespace

Weather read_epw(const std::string& path) {
    const std::vector<io::Row> rows = io::read_lines(path, "weather");
    Weather weather{.name = fmt::format("`weather` '{}'", path), .files = {path}};
    if (rows.empty() || !upper_case(rows.front().cells.front()).ends_with("LOCATION")) {
        throw InputError("{} is no EPW file, whose first line is LOCATION and fields after commas.",
                         weather.name);
    }
    const Line location(rows.front(), weather.name);
    weather.station = {{location.number(longitude), location.number(latitude)},
                       location.number(elevation)};
    const Zone zone{location.number(time_zone) * seconds_per_hour};

    std::map<Hour, Reading> hours;
    for (const io::Row& row : rows) {
        if (!to_number(row.cells.front())) continue;  // Header lines begin with a word.
        const Line line(row, weather.name);
        const Reading reading{.global = line.light(global),
                              .diffuse = line.light(diffuse),
                              .direct_normal = line.light(direct_normal)};
        if (!hours.emplace(line.when(), reading).second) {
            throw InputError(
                "{}, line {}, repeats an hour of the year. Give several years, or steps of under "
                "an hour, as a table.",
                weather.name, row.number);
        }
    }
    weather.at = [hours = std::move(hours), zone](double instant) {
        return reading_at(instant, hours, zone);
    };
    return weather;
}

}  // namespace terracast::solar
