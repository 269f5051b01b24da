#include "engine/tools/solar/weather/weather_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "engine/tools/solar/weather/light_columns.hpp"
#include "engine/tools/solar/weather/weather_clock.hpp"

namespace terracast::solar {

namespace {

/// A table's rows, keyed by their instants.
using Timeline = std::map<double, const io::Row*>;

WeatherStamp stamp_of(const io::ClockTimes& clock, const LightColumns& lights) {
    static const std::regex start("start|begin");
    static const std::regex middle("mid|cent(er|re)");
    if (std::regex_search(clock.names, start) || clock.are_starts) return WeatherStamp::start;
    return std::regex_search(clock.names, middle) || lights.are_instantaneous()
               ? WeatherStamp::middle
               : WeatherStamp::end;
}

Timeline timeline_of(const io::InputTable& table, const std::vector<double>& instants,
                     std::size_t column) {
    Timeline timeline;
    for (auto instant = instants.begin(); const io::Row& row : table.rows) {
        // Binary fractions of a second stay exact when a typical year is moved by whole days.
        if (timeline.emplace(std::round(1024 * *instant++) / 1024, &row).second) continue;
        throw table.bad_cell(row, column,
                             "is there twice. If the clocks went back after summer time, set "
                             "`weather_zone` to a zone such as Europe/Berlin");
    }
    return timeline;
}

/// Returns the median spacing of the rows in seconds, or infinity for a single row.
double usual_interval(const Timeline& timeline) {
    std::vector<double> spacings;
    for (auto row = timeline.begin(); std::next(row) != timeline.end(); ++row) {
        spacings.push_back(std::next(row)->first - row->first);
    }
    std::ranges::sort(spacings);
    return spacings.empty() ? HUGE_VAL : spacings[(spacings.size() - 1) / 2];
}

InputError too_sparse(const io::InputTable& table) {
    return InputError(
        "{} needs at least two rows, a day or less apart. For monthly means, use "
        "`clear_sky_index`.",
        table.name);
}

}  // namespace

Weather read_weather_table(const std::string& source, const WeatherOptions& options,
                           std::optional<double> utc_offset, const io::InputContext& context) {
    const auto is_header = [](const io::Row& row) {
        return LightColumns::are_in(row) && io::has_time_columns(row);
    };
    // Warnings are muted because services put notes below their tables. A data row that is dropped
    // with those still shows up as a gap.
    io::InputContext quiet = context;
    quiet.warn = [](const std::string&) {};
    const io::InputTable table = io::read_table(
        source, "weather",
        {is_header, "the columns time, ghi, and if possible dhi or dni", nullptr, true}, quiet);
    if (table.rows.empty()) throw InputError("{} has no rows below its header.", table.name);

    const WeatherPreamble preamble = preamble_of(table);
    const LightColumns lights(table, preamble);
    const io::ClockTimes clock = io::read_times(table, options.date_order, context.progress);
    const std::vector<double> instants =
        instants_of(clock, table, preamble, options.weather_zone, utc_offset);
    const Timeline timeline = timeline_of(table, instants, clock.column);
    const double interval = usual_interval(timeline);
    if (timeline.size() > 1 && interval > 25 * seconds_per_hour) throw too_sparse(table);
    const WeatherStamp stamp =
        options.weather_stamp.value_or(preamble.stamp.value_or(stamp_of(clock, lights)));

    Weather weather{.name = table.name,
                    .place = preamble.place,
                    .height = preamble.height,
                    .zone = {std::round(clock.times.front().clock - instants.front())},
                    .is_typical = preamble.is_typical};
    double last_end = -HUGE_VAL;
    for (const auto& [instant, row] : timeline) {
        Reading& reading = weather.readings.emplace_back(
            lights.reading_in(*row, std::min(interval, seconds_per_day)));
        reading.end = instant + preamble.lag + seconds_to_end(stamp, interval);
        // A row starts where the previous one ended, which absorbs jitter in a logger's clock.
        reading.start = reading.end - last_end < 1.5 * interval ? last_end : reading.end - interval;
        last_end = reading.end;
        context.progress.poll();
    }
    if (timeline.size() == 1) throw too_sparse(table);
    return weather;
}

}  // namespace terracast::solar
