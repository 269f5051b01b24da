#include "engine/solar/weather_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <regex>

#include "engine/calendar.hpp"
#include "engine/io/number_columns.hpp"
#include "engine/io/time_columns.hpp"

namespace terracast::solar {

namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
constexpr double for_ever = std::numeric_limits<double>::infinity();

std::string light_named(const std::string& names) {
    return "(" + names + ")(_irradiance|_radiation)?(_w/?m2|_w_m2)?";
}

const std::string global_names = light_named("ghi|global|global_horizontal|shortwave");

bool is_header(const io::Row& row) {
    return !io::columns_named(row, global_names).empty() && io::TimeColumns::are_in(row);
}

WeatherStamp stamp_of(const io::TimeColumns& times) {
    static const std::regex start("start|begin");
    static const std::regex middle("mid|cent(er|re)");
    if (std::regex_search(times.names(), start) || times.hold_only_dates()) {
        return WeatherStamp::start;
    }
    return std::regex_search(times.names(), middle) ? WeatherStamp::middle : WeatherStamp::end;
}

class LightColumns {
public:
    explicit LightColumns(const io::Sheet& sheet)
        : sheet_(sheet),
          global_(light(global_names)),
          diffuse_(light(light_named("dhi|diffuse|diffuse_horizontal"))),
          direct_(light(light_named("bhi|direct|direct_horizontal"))),
          direct_normal_(light(light_named("dni|direct_normal"))),
          numbers_(sheet, lights_) {
        if (diffuse_ || direct_ || direct_normal_) return;
        throw InputError("{} needs a column dhi (diffuse) or dni (direct normal) beside ghi.",
                         sheet.name);
    }

    Reading reading_in(const io::Row& row) const {
        Reading reading{.global = value_in(row, global_),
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
    std::optional<std::size_t> light(const std::string& pattern) {
        static const std::regex other_unit(R"([^(\[]*[(\[](?! *w(atts?)? ?[/ .*]? ?m).*)",
                                           std::regex::icase);
        const std::optional<std::size_t> column = sheet_.column(pattern);
        if (!column) return column;
        if (std::regex_match(sheet_.header.cells[*column].substr(0, 100), other_unit)) {
            throw InputError(
                "{} has the column '{}', and needs mean W/m2. Convert it, and its name.",
                sheet_.name, sheet_.header.cells[*column]);
        }
        lights_.push_back(*column);
        return column;
    }

    double value_in(const io::Row& row, std::optional<std::size_t> column) const {
        if (!column) return unknown;
        if (const std::optional<double> value = as_irradiance(numbers_.at(row, *column))) {
            return *value;
        }
        throw sheet_.bad_cell(row, *column,
                              "must be from 0 to 2000 W/m2, or empty where it is missing");
    }

    const io::Sheet& sheet_;
    std::vector<std::size_t> lights_;
    std::optional<std::size_t> global_;
    std::optional<std::size_t> diffuse_;
    std::optional<std::size_t> direct_;
    std::optional<std::size_t> direct_normal_;
    io::NumberColumns numbers_;
};

/// In order of time, each with its row's time as its end.
std::vector<Reading> readings_in(const io::Sheet& sheet, const io::TimeColumns& times,
                                 Progress& progress) {
    const LightColumns columns(sheet);
    std::map<double, Reading> by_time;
    for (const io::Row& row : sheet.rows) {
        const double instant = times.instant_in(row);
        Reading reading = columns.reading_in(row);
        reading.end = instant;
        if (!by_time.emplace(reading.end, reading).second) {
            throw sheet.bad_cell(
                row, times.column(),
                "is there twice. If the clocks went back, write each time's offset");
        }
        progress.poll();
    }
    const auto readings = by_time | std::views::values;
    return {readings.begin(), readings.end()};
}

/// Gives each the usual interval between rows, or its own where a logger's clock wavered.
/// Returns the usual one.
double settle_intervals(std::vector<Reading>& readings, WeatherStamp stamp,
                        const std::string& name) {
    std::vector<double> spacings;
    for (std::size_t i = 1; i < readings.size(); ++i) {
        spacings.push_back(readings[i].end - readings[i - 1].end);
    }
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
    return usual;
}

Reading reading_at(double instant, const std::vector<Reading>& readings) {
    const auto next = std::ranges::upper_bound(readings, instant, {}, &Reading::end);
    if (next != readings.end() && next->start <= instant) return *next;
    return {next == readings.begin() ? -for_ever : std::prev(next)->end,
            next == readings.end() ? for_ever : next->start, unknown};
}

}  // namespace

Weather read_weather_table(const std::string& source, std::optional<WeatherStamp> stamp,
                           std::optional<double> utc_offset, Progress& progress) {
    const io::Sheet sheet = io::read_sheet(source, "weather", is_header,
                                           "the columns time, ghi, and dhi or dni", progress);
    const io::TimeColumns times(sheet, utc_offset);
    std::vector<Reading> readings = readings_in(sheet, times, progress);
    const double interval = settle_intervals(readings, stamp.value_or(stamp_of(times)), sheet.name);
    const Zone zone{utc_offset.value_or(0) * seconds_per_hour};
    std::string coverage = fmt::format(
        " Its rows count for {:g} minutes each, from {} to {}.", interval / seconds_per_minute,
        zone.text_at(readings.front().start), zone.text_at(readings.back().end));
    return {
        sheet.name, sheet.files, std::nullopt,
        [readings = std::move(readings)](double instant) { return reading_at(instant, readings); },
        std::move(coverage)};
}

}  // namespace terracast::solar
