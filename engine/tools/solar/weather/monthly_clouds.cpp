#include "engine/tools/solar/weather/monthly_clouds.hpp"

#include <algorithm>

namespace terracast::solar {

namespace {

namespace chrono = std::chrono;

/// Returns the clear sky's light in a month, in any unit. The year matters little.
LevelLight clear_month(const StationSky& sky, chrono::month month) {
    constexpr int steps_per_day = 144;
    const chrono::year_month in_year = chrono::year(2022) / month;
    LevelLight sum;
    for (chrono::sys_days day = in_year / 1; day <= chrono::sys_days(in_year / chrono::last);
         day += chrono::days(1)) {
        const SunPosition noon = sun_at(Zone{}.midnight_of(day) + seconds_per_day / 2);
        for (int step = 0; step < steps_per_day; ++step) {
            sum = sum.plus(
                sky.light(noon.after(seconds_per_day * ((step + 0.5) / steps_per_day - 0.5))), 1);
        }
    }
    return sum;
}

Cloudiness cloudiness_of(double index, const LevelLight& clear) {
    if (clear.direct == 0) return {index, index};
    const double global = index * (clear.direct + clear.diffuse);
    const double beam_share = 1.13 * global / clear.extraterrestrial;
    // Clouds never favour the beam, as Page's line would near a clear sky.
    const double direct = std::min(index, beam_share * global / clear.direct);
    // As with measured weather, the blue sky and its circumsolar light fade with the beam.
    const double open_sky = std::min(direct, 1.0);
    return {direct, direct, index - direct, open_sky};
}

}  // namespace

CloudCover monthly_clouds(std::span<const double> indices, const StationSky& sky, Zone zone) {
    std::vector<Cloudiness> months;
    for (unsigned month = 0; const double index : indices) {
        months.push_back(cloudiness_of(index, clear_month(sky, chrono::month(++month))));
    }
    return [months, zone](double start, double end, const SunPosition& /*sun*/) {
        return months.at(static_cast<unsigned>(zone.date_at((start + end) / 2).month()) - 1);
    };
}

}  // namespace terracast::solar
