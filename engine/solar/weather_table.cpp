#include "engine/solar/weather_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <regex>

#include "engine/calendar.hpp"
#include "engine/io/number_columns.hpp"
#include "engine/text.hpp"

namespace terracast::solar {

namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
constexpr double for_ever = std::numeric_limits<double>::infinity();

/// Those whose name fits the pattern, in lower case and with "_" between words. A unit in brackets
/// may follow.
std::vector<std::size_t> columns_named(const io::Row& header, const std::string& pattern) {
    static const std::regex between_words("[ _-]+");
    const std::regex name("(" + pattern + R"()_?([(\[].*)?)");
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
        const std::string text = lower_case(header.cells[column].substr(0, 100));
        if (std::regex_match(std::regex_replace(text, between_words, "_"), name))
            found.push_back(column);
    }
    return found;
}

std::string light_named(const std::string& names) {
    return "(" + names + ")(_irradiance|_radiation)?(_w/?m2|_w_m2)?";
}

const std::string time_names = "(time|timestamp|date_?time|period)(_.*)?";
const std::string date_names = "date(_(?!time).*)?";
const std::string global_names = light_named("ghi|global|global_horizontal");

bool is_header(const io::Row& row) {
    return !columns_named(row, global_names).empty() &&
           !columns_named(row, time_names + "|" + date_names).empty();
}

class Columns {
public:
    Columns(const io::Sheet& sheet, std::optional<double> utc_offset)
        : sheet_(sheet),
          date_(only(date_names)),
          time_(only(time_names)),
          global_(light(global_names)),
          diffuse_(light(light_named("dhi|diffuse|diffuse_horizontal"))),
          direct_(light(light_named("bhi|direct|direct_horizontal"))),
          direct_normal_(light(light_named("dni|direct_normal"))),
          numbers_(sheet, lights_),
          offset_(offset_in_header()) {
        if (!offset_ && utc_offset) offset_ = *utc_offset * seconds_per_hour;
        if (diffuse_ || direct_ || direct_normal_) return;
        throw InputError("{} needs a column dhi (diffuse) or dni (direct normal) beside ghi.",
                         sheet.name);
    }

    std::size_t when() const { return date_.value_or(time_.value_or(0)); }

    /// With the row's time as its end.
    Reading reading_in(const io::Row& row) const {
        Reading reading{.end = instant_in(row),
                        .global = value_in(row, global_),
                        .diffuse = value_in(row, diffuse_),
                        .direct_normal = value_in(row, direct_normal_)};
        // Two sensors can disagree by a little.
        const double most = 1.2 * reading.global + 50;
        const double direct = value_in(row, direct_);
        if (diffuse_ && reading.diffuse > most) {
            throw sheet_.bad_cell(row, *diffuse_,
                                  "is far more than the global light. Check the columns");
        }
        if (direct_ && direct > most) {
            throw sheet_.bad_cell(
                row, *direct_,
                "is far more than the global light. If it was measured facing the "
                "Sun, name the column dni");
        }
        if (std::isnan(reading.diffuse)) reading.diffuse = std::fdim(reading.global, direct);
        return reading;
    }

private:
    std::optional<std::size_t> only(const std::string& pattern) const {
        const std::vector<std::size_t> found = columns_named(sheet_.header, pattern);
        if (found.size() > 1) {
            throw InputError("{} has both '{}' and '{}'. Rename the one that is not to be used.",
                             sheet_.name, sheet_.header.cells[found[0]],
                             sheet_.header.cells[found[1]]);
        }
        return found.empty() ? std::nullopt : std::optional(found.front());
    }

    std::optional<std::size_t> light(const std::string& pattern) {
        static const std::regex other_unit(R"([^(\[]*[(\[](?! *w(atts?)? ?[/ .*]? ?m).*)",
                                           std::regex::icase);
        const std::optional<std::size_t> column = only(pattern);
        if (!column) return column;
        if (std::regex_match(sheet_.header.cells[*column].substr(0, 100), other_unit)) {
            throw InputError(
                "{} has the column '{}', and needs mean W/m2. Convert it, and its name.",
                sheet_.name, sheet_.header.cells[*column]);
        }
        lights_.push_back(*column);
        return column;
    }

    /// As in "time_utc" or "Time (UTC+1)".
    std::optional<double> offset_in_header() const {
        static const std::regex zone("(?:UTC|GMT) ?([+-][0-9:]+)?");
        for (const std::optional<std::size_t>& column : {time_, date_}) {
            const std::string name = column ? upper_case(sheet_.header.cells[*column]) : "";
            std::smatch parts;
            if (std::regex_search(name, parts, zone)) {
                return parts[1].matched ? parse_utc_offset(parts[1].str()) : 0;
            }
        }
        return std::nullopt;
    }

    double instant_in(const io::Row& row) const {
        std::optional<Time> time = time_ ? Time::parse(row.cells[*time_]) : std::nullopt;
        if (!time && date_)
            time = Time::parse(row.cells[*date_] + (time_ ? " " + row.cells[*time_] : ""));
        if (!time) {
            throw sheet_.bad_cell(
                row, when(), "gives no time with the year first, as in 2024-06-21T13:00+02:00");
        }
        if (const std::optional<double> offset = time->offset ? time->offset : offset_) {
            return time->clock - *offset;
        }
        throw sheet_.bad_cell(row, when(),
                              "names no time zone. Set `utc_offset` to its hours ahead of UTC");
    }

    double value_in(const io::Row& row, std::optional<std::size_t> column) const {
        if (!column) return unknown;
        if (const std::optional<double> value = as_irradiance(numbers_.at(row, *column)))
            return *value;
        throw sheet_.bad_cell(row, *column,
                              "must be from 0 to 2000 W/m2, or empty where it is missing");
    }

    const io::Sheet& sheet_;
    std::vector<std::size_t> lights_;
    std::optional<std::size_t> date_;
    std::optional<std::size_t> time_;
    std::optional<std::size_t> global_;
    std::optional<std::size_t> diffuse_;
    std::optional<std::size_t> direct_;
    std::optional<std::size_t> direct_normal_;
    io::NumberColumns numbers_;
    std::optional<double> offset_;
};

/// In order of time, each with only its end.
std::vector<Reading> readings_in(const io::Sheet& sheet, const Columns& columns,
                                 Progress& progress) {
    std::map<double, Reading> by_time;
    for (const io::Row& row : sheet.rows) {
        const Reading reading = columns.reading_in(row);
        if (!by_time.emplace(reading.end, reading).second) {
            throw sheet.bad_cell(
                row, columns.when(),
                "is there twice. If the clocks went back, write each time's offset");
        }
        progress.poll();
    }
    const auto readings = by_time | std::views::values;
    return {readings.begin(), readings.end()};
}

/// Gives each the usual interval between rows, or its own where a logger's clock wavered.
void settle_intervals(std::vector<Reading>& readings, WeatherStamp stamp, const std::string& name) {
    std::vector<double> spacings;
    for (std::size_t i = 1; i < readings.size(); ++i)
        spacings.push_back(readings[i].end - readings[i - 1].end);
    std::ranges::sort(spacings);
    const double usual = spacings.empty() ? for_ever : spacings[(spacings.size() - 1) / 2];
    if (usual > seconds_per_day) {
        throw InputError(
            "{} needs at least two rows, a day or less apart. For monthly means, use "
            "`clear_sky_index`.",
            name);
    }

    const double shift =
        stamp == WeatherStamp::end ? 0 : (stamp == WeatherStamp::middle ? usual / 2 : usual);
    double last_end = -for_ever;
    for (Reading& reading : readings) {
        reading.end += shift;
        reading.start = reading.end - last_end < 1.5 * usual ? last_end : reading.end - usual;
        last_end = reading.end;
    }
}

Reading reading_at(double instant, const std::vector<Reading>& readings) {
    const auto next = std::ranges::upper_bound(readings, instant, {}, &Reading::end);
    if (next != readings.end() && next->start <= instant) return *next;
    return {next == readings.begin() ? -for_ever : std::prev(next)->end,
            next == readings.end() ? for_ever : next->start, unknown};
}

}  // namespace

Weather read_weather_table(const std::string& source, WeatherStamp stamp,
                           std::optional<double> utc_offset, Progress& progress) {
    const io::Sheet sheet = io::read_sheet(source, "weather", is_header,
                                           "the columns time, ghi, and dhi or dni", progress);
    std::vector<Reading> readings = readings_in(sheet, Columns(sheet, utc_offset), progress);
    settle_intervals(readings, stamp, sheet.name);
    return {
        sheet.name, sheet.files, std::nullopt,
        [readings = std::move(readings)](double instant) { return reading_at(instant, readings); }};
}

}  // namespace terracast::solar
