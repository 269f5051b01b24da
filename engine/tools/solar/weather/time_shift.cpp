#include "engine/tools/solar/weather/time_shift.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/geodesy/spa.hpp"

namespace terracast::solar {

namespace {

/// A reading in which the Sun shone, with cos(zenith) = `steady` + `swing` cos(`hour_angle`) as a
/// mean over its interval.
struct SunnyReading {
    double direct = 0;  ///< Direct horizontal irradiance in W/m2: global minus diffuse.
    double direct_normal = 0;
    double steady = 0;
    double swing = 0;
    double hour_angle = 0;  ///< Radians.
};

constexpr double radians_per_second = 2 * std::numbers::pi / seconds_per_day;

std::vector<SunnyReading> sunny_readings(const std::vector<Reading>& readings,
                                         Coordinates station) {
    std::vector<const Reading*> usable;
    for (const Reading& each : readings) {
        // Under 50 W/m2 the Sun is hidden, and over 3 hours a mean says little about the time.
        if (each.direct_normal >= 50 && !std::isnan(each.global + each.diffuse) &&
            each.end - each.start <= 3 * seconds_per_hour) {
            usable.push_back(&each);
        }
    }
    constexpr double radians = std::numbers::pi / 180;
    const std::size_t count = std::min<std::size_t>(usable.size(), 2000);
    std::vector<SunnyReading> sample;
    for (std::size_t index = 0; index < count; ++index) {
        const Reading& each = *usable[index * usable.size() / count];
        const Coordinates sun = sun_at((each.start + each.end) / 2).subsolar_point;
        const double half_interval_angle = radians_per_second * (each.end - each.start) / 2;
        sample.push_back({each.global - each.diffuse, each.direct_normal,
                          std::sin(radians * station.y) * std::sin(radians * sun.y),
                          std::cos(radians * station.y) * std::cos(radians * sun.y) *
                              std::sin(half_interval_angle) / half_interval_angle,
                          radians * (station.x - sun.x)});
    }
    return sample;
}

/// Returns the RMS error in W/m2 of global - diffuse = direct normal * cos(zenith), with the times
/// `minutes` later.
double closure_error(const std::vector<SunnyReading>& sample, int minutes) {
    const double turn = radians_per_second * seconds_per_minute * minutes;
    double sum = 0;
    for (const SunnyReading& each : sample) {
        const double cosine = each.steady + each.swing * std::cos(each.hour_angle + turn);
        sum += std::pow(each.direct - each.direct_normal * std::max(cosine, 0.0), 2);
    }
    return std::sqrt(sum / static_cast<double>(sample.size()));
}

int best_shift(const std::vector<SunnyReading>& sample, int first, int last, int step) {
    int best = first;
    double least = HUGE_VAL;
    for (int minutes = first; minutes <= last; minutes += step) {
        const double error = closure_error(sample, minutes);
        if (error < least) std::tie(best, least) = std::pair(minutes, error);
    }
    return best;
}

/// Whether the sample has readings on both sides of noon. If all lie on one side, a sensor's wrong
/// calibration looks like a time shift.
bool spans_noon(const std::vector<SunnyReading>& sample, int minutes) {
    const double turn = radians_per_second * seconds_per_minute * minutes;
    const auto on_side = [&](double side) {
        return std::ranges::count_if(sample, [&](const SunnyReading& each) {
            return side * std::sin(each.hour_angle + turn) > 0.2;
        });
    };
    return on_side(-1) >= 3 && on_side(1) >= 3;
}

}  // namespace

void correct_time_shift(Weather& weather, Coordinates station, const Warn& warn,
                        Progress& progress) {
    const std::vector<SunnyReading> sample = sunny_readings(weather.readings, station);
    if (sample.empty()) return;
    progress.poll();
    // A wrong time zone or stamp shifts times by whole quarters of an hour, so a quarter near the
    // best fit is preferred.
    const int quarter = best_shift(sample, -12 * 60, 12 * 60, 15);
    const int finest = best_shift(sample, quarter - 14, quarter + 14, 1);
    const int minutes = std::abs(finest - quarter) <= 3 ? quarter : finest;

    // A tilt of 1 degree in a sensor looks like a shift of some 4 minutes.
    constexpr int least_minutes = 8;
    const double before = closure_error(sample, 0);
    const double after = closure_error(sample, minutes);
    double mean_direct = 0;
    for (const SunnyReading& each : sample) mean_direct += each.direct;
    mean_direct /= static_cast<double>(sample.size());
    // The shift must remove 30% of the error, and leave under a fifth of the mean direct light.
    if (std::abs(minutes) < least_minutes || after > 0.7 * before || after >= 0.2 * mean_direct ||
        !spans_noon(sample, minutes)) {
        return;
    }

    for (Reading& reading : weather.readings) {
        reading.start += minutes * seconds_per_minute;
        reading.end += minutes * seconds_per_minute;
    }
    weather.zone.offset -=
        minutes * seconds_per_minute;  // The local clock times, and so the dates, stay.
    warn(fmt::format(
        "The times of {} are shifted to {} minutes {}, where its global, diffuse and direct light "
        "agree with the Sun to {:.1f} W/m2. At its own times they differ by {:.1f}.",
        weather.name, std::abs(minutes), minutes < 0 ? "earlier" : "later", after, before));
}

}  // namespace terracast::solar
