#include "engine/tools/solar/irradiance.hpp"

#include <cmath>

#include "engine/catalogue/bindings.hpp"
#include "engine/tools/solar/light_maps.hpp"

namespace terracast {

namespace {

solar::Schedule schedule_of(const IrradianceOptions& options) {
    const double step = options.step * seconds_per_minute;
    if (options.time && !options.start && !options.end) {
        const double instant = solar::instant_of(*options.time, "time", options.utc_offset);
        return {{{instant, instant, {Zone{options.time->clock - instant}.text_at(instant)}}}, step};
    }
    if (options.time || !options.start || !options.end) {
        throw InputError("Give either `time`, or both `start` and `end`.");
    }

    const auto [start, end, zone] =
        solar::period_of(*options.start, *options.end, options.utc_offset);
    const double count = std::floor((end - start) / step + 1e-6) + 1;
    if (count > io::max_bands) {
        throw InputError(
            "That is {} times, and a raster holds {}. Take a longer `step` or a shorter period, or "
            "sum the light with the irradiation tool.",
            count, io::max_bands);
    }
    solar::Schedule schedule{.step = step};
    for (int index = 0; index < count; ++index) {
        const double instant = start + index * step;
        schedule.band_periods.push_back(
            {instant, instant,
             solar::temporal_band_label(zone.text_at(instant), zone, instant, instant + step)});
    }
    return schedule;
}

}  // namespace

Declaration declare(IrradianceOptions& options) {
    const Parameters when{
        {"time", "Time", "One instant, as in 2024-06-21T12:00+02:00.", bind::time(options.time)},
        solar::utc_offset_parameter(options.utc_offset),
        {"start", "Start of a series",
         "In place of one time. Each step gets a band, and they play in QGIS's temporal "
         "controller.",
         bind::time(options.start)},
        {"end", "End of a series", "The last time, which gets a band if it falls on a step.",
         bind::time(options.end)},
        {"step", "Step", "The time between the bands of a series.",
         bind::number(options.step, "minutes", {0.01, 1e7})},
    };
    return {
        .name = "irradiance",
        .label = "Irradiance",
        .group = std::string(solar::sunlight_group),
        .summary =
            "Maps the power of clear-sky sunlight in W/m2, at an instant or through a series.",
        .help =
            "Each cell has its own Sun, cast shadows, sky view and air, which thins with height. "
            "The light comes from the spectral model SPECTRL2, with no clouds.",
        .tags = {"solar radiation", "insolation", "shortwave", "uv", "par", "r.sun", "dem"},
        .example = {{"input", "dem.tif"},
                    {"time", "2024-06-21T12:00-07:00"},
                    {"output", "sun.tif"}},
        .parameters = joined(options, {when,
                                       receiver_parameters(options, Presence::usual),
                                       solar::light_map_parameters(options, "irradiance", "W/m2"),
                                       ray_parameters(options),
                                       solar::sky_parameters(options),
                                       {resume_parameter(options)}}),
        .figures = {{"mean_w_m2", "Mean global irradiance (W/m2)"},
                    {"max_w_m2", "Greatest global irradiance (W/m2)"}},
    };
}

Summary irradiance(IrradianceOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    const solar::Schedule schedule = schedule_of(options);
    const RasterOutput no_sun_hours;
    solar::LightMaps maps(run, options, no_sun_hours);
    maps.prepare(schedule, options.time ? "" : "take a longer `step`, or ");

    maps.compute(schedule);

    return run.finish([&](Progress& /*progress*/) -> Results {
        io::Statistics light;
        for (const io::Statistics& instant : maps.statistics(schedule)) light.include(instant);
        if (light.highest == 0) run.warn()("The Sun is below the horizon, so there is no light.");
        return {{}, {{"mean_w_m2", light.mean()}, {"max_w_m2", light.highest}}};
    });
}

}  // namespace terracast
