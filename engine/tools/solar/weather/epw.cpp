#include "engine/tools/solar/weather/epw.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/secrets.hpp"
#include "engine/text.hpp"
#include "engine/tools/solar/weather/weather_clock.hpp"

namespace terracast::solar {

namespace {

struct EpwField {
    std::size_t index;
    std::string_view name;
    double min;
    double max;
};

namespace epw {

// Fields of the LOCATION line.
constexpr EpwField latitude{6, "latitude", -90, 90};
constexpr EpwField longitude{7, "longitude", -180, 180};
constexpr EpwField time_zone{8, "time zone", -12, 14};
constexpr EpwField elevation{9, "elevation", -1000, 9999.9};

// Fields of a data line.
constexpr EpwField month{1, "month", 1, 12};
constexpr EpwField day{2, "day", 1, 31};
constexpr EpwField hour{3, "hour", 1, 24};
constexpr EpwField extraterrestrial{11, "extraterrestrial direct normal radiation", -1e9, 1e9};
constexpr EpwField global{13, "global horizontal radiation", -1e9, 1e9};
constexpr EpwField direct_normal{14, "direct normal radiation", -1e9, 1e9};
constexpr EpwField diffuse{15, "diffuse horizontal radiation", -1e9, 1e9};

}  // namespace epw

class EpwLine {
public:
    EpwLine(const io::Row& row, const std::string& file) : row_(&row), file_(&file) {}

    int line_number() const { return row_->number; }

    std::optional<double> any_number(const EpwField& field) const {
        return to_number(replaced(text_of(field), ",", "."));
    }

    double number(const EpwField& field) const {
        const std::optional<double> value = any_number(field);
        if (value && *value >= field.min && *value <= field.max) return *value;
        throw bad(field, fmt::format("a number from {} to {}", field.min, field.max));
    }

    double light(const EpwField& field, double scale) const {
        if (text_of(field).empty()) return std::nan("");
        if (const std::optional<double> value = as_irradiance(number(field), scale)) return *value;
        throw bad(field, "0 to 2000 Wh/m2, or 9999 where it is missing");
    }

    /// Returns the start of the line's hour, in seconds from 1970 on the file's clock. A typical
    /// year takes each month from another year, so all are put in one leap year.
    double start_of_hour() const {
        const auto whole = [&](const EpwField& field) { return static_cast<int>(number(field)); };
        const auto date = std::chrono::year(2000) / whole(epw::month) / whole(epw::day);
        if (!date.ok()) throw bad(epw::day, "a day of its month");
        return Zone{}.midnight_of(date) + (whole(epw::hour) - 1) * seconds_per_hour;
    }

private:
    const std::string& text_of(const EpwField& field) const {
        if (field.index < row_->cells.size()) return row_->cells[field.index];
        throw InputError("{}, line {}, ends before the {}. It may be cut off.", *file_,
                         row_->number, field.name);
    }

    InputError bad(const EpwField& field, std::string_view allowed) const {
        return InputError("{}, line {}: the {} is '{:.40}', and must be {}.", *file_, row_->number,
                          field.name, text_of(field), allowed);
    }

    const io::Row* row_;
    const std::string* file_;
};

/// The data lines of each hour, keyed by its start. Writers differ in what they put in the minute
/// field, so the lines of an hour count in file order.
using EpwHours = std::map<double, std::vector<EpwLine>>;

EpwHours hours_in(const std::vector<io::Row>& rows, const std::string& file) {
    EpwHours hours;
    double latest = 0;
    for (const io::Row& row : rows) {
        if (!to_number(row.cells.front())) continue;  // Header lines begin with a word.
        const EpwLine line(row, file);
        const double start = line.start_of_hour();
        if (std::exchange(latest, start) != start && hours.contains(start)) {
            throw InputError(
                "{}, line {}, repeats an hour of the year. Give several years as a table.", file,
                row.number);
        }
        hours[start].push_back(line);
    }
    if (hours.empty()) throw InputError("{} has no lines of data.", file);
    const std::size_t usual = hours.begin()->second.size();
    for (const auto& [start, lines] : hours) {
        if (lines.size() == usual && usual <= 60) continue;
        throw InputError("{}, line {}, begins an hour of {} lines, and the first hour has {}.",
                         file, lines.front().line_number(), lines.size(), usual);
    }
    return hours;
}

/// Returns the seconds from a line's hour to the instant of its light, from a PVGIS file's comment,
/// or nothing for other files. PVGIS's hours are in UTC whatever zone it states.
std::optional<double> pvgis_lag(const std::vector<io::Row>& rows) {
    constexpr std::string_view label = "irradiance time offset (h):";
    for (const io::Row& row : rows) {
        if (to_number(row.cells.front())) break;
        for (const std::string& cell : row.cells) {
            if (!lower_case(cell).starts_with(label)) continue;
            const std::optional<double> hours = to_number(cell.substr(label.size()));
            if (hours && std::abs(*hours) <= 24) return std::round(*hours * seconds_per_hour);
        }
    }
    return std::nullopt;
}

/// Returns the factor that converts the file's radiation values to W/m2. Sub-hourly lines mostly
/// hold mean W/m2, as EnergyPlus reads them. Some hold Wh/m2 for their own minutes, which shows in
/// the extraterrestrial radiation.
double scale_of_light(const EpwHours& hours) {
    const auto per_hour = static_cast<double>(hours.begin()->second.size());
    double brightest = 0;
    for (const auto& [start, lines] : hours) {
        brightest =
            std::fmax(brightest, lines.front().any_number(epw::extraterrestrial).value_or(0));
    }
    return std::abs(brightest * per_hour - 1367) < 70 ? per_hour : 1;
}

}  // namespace

Weather read_epw(const std::string& path, const WeatherOptions& options,
                 const io::InputContext& context) {
    Weather weather{.name = "`weather` " + quoted_source(path), .is_typical = true};
    const std::vector<io::Row> rows = io::read_lines(path, weather.name, context);
    if (rows.empty() || !upper_case(rows.front().cells.front()).ends_with("LOCATION")) {
        throw InputError("{} is no EPW file, whose first line is LOCATION and fields after commas.",
                         weather.name);
    }
    const EpwLine location(rows.front(), weather.name);
    weather.place = {location.number(epw::longitude), location.number(epw::latitude)};
    weather.height = location.number(epw::elevation);
    const std::optional<double> lag = pvgis_lag(rows);
    weather.zone = {lag ? 0 : location.number(epw::time_zone) * seconds_per_hour};
    if (!options.weather_zone.empty()) {
        const std::optional<double> offset = fixed_offset_in(options.weather_zone);
        if (!offset) {
            throw InputError("`weather_zone` must be an offset for an EPW file, as +01:00.");
        }
        weather.zone = {*offset};
    }
    const WeatherStamp stamp =
        options.weather_stamp.value_or(lag ? WeatherStamp::middle : WeatherStamp::end);

    const EpwHours hours = hours_in(rows, weather.name);
    const double scale = scale_of_light(hours);
    for (const auto& [start, lines] : hours) {
        const double interval = seconds_per_hour / static_cast<double>(lines.size());
        const double first = std::round(start - weather.zone.offset + lag.value_or(0) +
                                        seconds_to_end(stamp, interval));
        for (int index = 0; const EpwLine& line : lines) {
            weather.readings.push_back(
                {first + std::round(index * interval), first + std::round((index + 1) * interval),
                 line.light(epw::global, scale), line.light(epw::diffuse, scale),
                 line.light(epw::direct_normal, scale)});
            ++index;
        }
    }

    // EnergyPlus does not use the global light, so some writers leave it 0 throughout.
    const bool has_global =
        std::ranges::any_of(weather.readings, [](const Reading& each) { return each.global > 0; });
    for (Reading& reading : weather.readings) {
        if (!has_global && reading.diffuse + reading.direct_normal > 0) {
            reading.global = std::nan("");
        }
    }
    return weather;
}

}  // namespace terracast::solar
