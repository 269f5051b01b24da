#include "engine/tools/solar/irradiation.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/tools/solar/light_maps.hpp"
#include "engine/tools/solar/weather/clouds.hpp"
#include "engine/tools/solar/weather/station.hpp"
#include "engine/tools/solar/weather/time_shift.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

namespace chrono = std::chrono;
constexpr Presence advanced = Presence::advanced;

Parameters own_parameters(IrradiationOptions& options) {
    return {
        {"start", "Start",
         "As in 2024-01-01T00:00+01:00. A date alone is the midnight that begins it.",
         bind::time(options.start), Presence::required, Purpose::period_start},
        {"end", "End", "The sum stops here, so all of 2024 ends at 2025-01-01.",
         bind::time(options.end), Presence::required, Purpose::period_end},
        solar::utc_offset_parameter(options.utc_offset),
        {"interval", "Interval", "One band in total, or one for each month or day.",
         bind::choice(options.interval, {"total", "month", "day"})},
        {"step", "Step", "The light is found in the middle of each step.",
         bind::number(options.step, "minutes", {0.1, 180})},
        {"weather", "Weather",
         "Measured light, for clouds: an EPW file, a CSV file from PVGIS, NSRDB, TMY3, NASA POWER, "
         "Open-Meteo or CAMS, or a table with the columns time and ghi, and if possible dhi or "
         "dni. Without it the sky is clear.",
         bind::table_input(options.weather)},
        {"weather_stamp", "Times in the weather table",
         "Which moment of its interval each row's time names. By default as the file's service "
         "has it. Otherwise the end, unless the column's name says so or it holds only dates.",
         bind::choice(options.weather_stamp, {"end", "middle", "start"}), advanced},
        {"weather_zone", "Time zone of the weather",
         "For times with no offset: an offset such as +01:00, or a zone such as Europe/Berlin for "
         "a clock that follows summer time. By default as the file says, or else the offset from "
         "UTC.",
         bind::text(options.weather_zone, {}), advanced},
        {"date_order", "Order of the weather's dates",
         "Needed only if every date, like 06/07/2024, can be read in two ways.",
         bind::choice(options.date_order, {"year_first", "day_first", "month_first"}), advanced},
        {"station", "Weather station",
         "Where the weather was measured: x,y with an optional [CRS]. By default as the weather "
         "file "
         "says, or else the DEM's middle.",
         bind::point(options.station), advanced},
        {"station_height", "Station height",
         "Above sea level. By default as the weather file says, or else the DEM's height at the "
         "station, or its mean height.",
         bind::number(options.station_height, "m", {-500, 9000}), advanced},
        {"clear_sky_index", "Monthly clear-sky indices",
         "In place of weather: twelve numbers from January on, each the real light as a share of a "
         "clear sky's.",
         bind::numbers(options.clear_sky_index, {0, 1.5}), advanced},
    };
}

solar::Period checked_period(const IrradiationOptions& options, const Warn& warn) {
    // `start` and `end` are required parameters.
    const solar::Period period = solar::period_of(options.start.value_or(Time{}),
                                                  options.end.value_or(Time{}), options.utc_offset);
    const auto& [start, end, zone] = period;
    if (end == start) {
        throw InputError("`end` is the same as `start`. To sum one day, end on the next: {}.",
                         zone.text_at(start + seconds_per_day));
    }
    const auto begins_a_month = [&](double instant) {
        const chrono::year_month_day date = zone.date_at(instant);
        return date.day() == chrono::day(1) && instant == zone.midnight_of(date);
    };
    if (begins_a_month(start) && begins_a_month(end + seconds_per_day)) {
        warn(fmt::format("The period ends as {} begins. To include that day, set `end` to {}.",
                         to_text(zone.date_at(end)), to_text(zone.date_at(end + seconds_per_day))));
    }
    if (options.step > 60) {
        warn("With a `step` of over 60 minutes, sums on steep slopes can be over 10% off.");
    }
    return period;
}

std::vector<solar::BandPeriod> band_periods_of(const solar::Period& period, Interval interval) {
    const Zone zone = period.zone;
    if (interval == Interval::total) {
        return {{period.start,
                 period.end,
                 {zone.text_at(period.start) + "/" + zone.text_at(period.end)}}};
    }
    std::vector<solar::BandPeriod> band_periods;
    double start = period.start;
    while (start < period.end) {
        const chrono::year_month_day date = zone.date_at(start);
        const chrono::year_month_day next =
            interval == Interval::day
                ? chrono::year_month_day(chrono::sys_days(date) + chrono::days(1))
                : date.year() / date.month() / 1 + chrono::months(1);
        const double end = std::min(zone.midnight_of(next), period.end);
        const std::string name = to_text(date).substr(0, interval == Interval::day ? 10 : 7);
        band_periods.push_back({start, end, solar::temporal_band_label(name, zone, start, end)});
        start = end;
    }
    return band_periods;
}

solar::CloudCover monthly_clouds(const IrradiationOptions& options, Zone zone) {
    const std::vector<double>& indices = options.clear_sky_index;
    if (indices.empty()) return {};
    if (!options.weather.empty()) {
        throw InputError("Give `weather` or `clear_sky_index`, not both.");
    }
    if (indices.size() != 12) {
        throw InputError("`clear_sky_index` needs 12 numbers, one for each month, and has {}.",
                         indices.size());
    }
    return [&indices, zone](double start, double end, const solar::SunPosition& /*sun*/) {
        const double index =
            indices.at(static_cast<unsigned>(zone.date_at((start + end) / 2).month()) - 1);
        return solar::Cloudiness{index, index};
    };
}

}  // namespace

Declaration declare(IrradiationOptions& options) {
    const Parameter sun_hours{"sun_hours", "Sun hours",
                              "How long the Sun can shine on the receiver, whatever the clouds.",
                              bind::raster_output(options.sun_hours, "h", styles::sun_hours)};
    return {
        .name = "irradiation",
        .label = "Irradiation",
        .group = std::string(solar::sunlight_group),
        .summary = "Sums sunlight in kWh/m2, and hours of sun, over any period.",
        .help =
            "Each step has cast shadows, and each cell its own Sun, sky view and air. The sky is "
            "clear unless weather or monthly indices are given, and real sums are then much lower.",
        .tags = {"solar radiation", "insolation", "rooftop", "photovoltaic", "sunshine", "r.sun",
                 "dsm"},
        .example = {{"input", "dem.tif"},
                    {"start", "2024-01-01"},
                    {"end", "2025-01-01"},
                    {"utc_offset", "-8"},
                    {"interval", "month"},
                    {"output", "months.tif"}},
        .parameters =
            joined(options, {own_parameters(options),
                             receiver_parameters(options, Presence::usual),
                             solar::light_map_parameters(options, "irradiation", "kWh/m2"),
                             {sun_hours},
                             ray_parameters(options),
                             solar::sky_parameters(options),
                             {resume_parameter(options)}}),
        .figures = {{"mean_kwh_m2", "Mean global irradiation in the period (kWh/m2)"},
                    {"days", "Days summed"}},
    };
}

Summary irradiation(IrradiationOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    const solar::Period period = checked_period(options, run.warn());
    solar::Schedule schedule{band_periods_of(period, options.interval),
                             options.step * seconds_per_minute,
                             monthly_clouds(options, period.zone)};
    solar::LightMaps maps(run, options, options.sun_hours);
    std::optional<solar::Weather> weather;
    solar::Station station;
    if (!options.weather.empty()) {
        weather = solar::read_weather(options.weather, options, options.utc_offset, run.inputs());
        station.place = solar::station_place(*weather, options.station, maps.terrain(), run.warn());
        solar::correct_time_shift(*weather, station.place, run.warn(), run.progress());
        if (!weather->is_read_as_by_first_release) run.note_correction();
    }
    maps.prepare(schedule,
                 options.interval == Interval::total ? "" : "take a longer `interval`, or ");

    if (weather) {
        station.height = options.station_height.value_or(solar::station_height(
            *weather, options.station, maps.terrain(), maps.mean_sea_level(), run.progress()));
        const auto clouds = std::make_shared<solar::Clouds>(std::move(*weather), station, options,
                                                            maps.mean_albedo(), run.progress());
        clouds->check(period, run.warn(), run.progress());
        schedule.clouds = std::bind_front(&solar::Clouds::during, clouds);
    }

    maps.compute(schedule);

    return run.finish([&](Progress& /*progress*/) -> Results {
        double mean = 0;
        for (const io::Statistics& band_period : maps.statistics(schedule)) {
            mean += band_period.mean();
        }
        return {{},
                {{"mean_kwh_m2", mean}, {"days", (period.end - period.start) / seconds_per_day}}};
    });
}

}  // namespace terracast
