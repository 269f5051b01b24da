#include "engine/tools/solar/schedule.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::solar {

double instant_of(const Time& time, std::string_view parameter, std::optional<double> utc_offset) {
    if (time.offset) return time.clock - *time.offset;
    if (utc_offset) return time.clock - *utc_offset * seconds_per_hour;
    throw InputError(
        "`{0}` {1} names no time zone. Set `utc_offset` to its hours ahead of UTC, or write the "
        "offset as in {1}+02:00, or {1}Z for UTC.",
        parameter, to_text(time));
}

Period period_of(const Time& start, const Time& end, std::optional<double> utc_offset) {
    const Period period{instant_of(start, "start", utc_offset),
                        instant_of(end, "end", utc_offset),
                        {utc_offset ? *utc_offset * seconds_per_hour : start.offset.value_or(0)}};
    if (period.end >= period.start) return period;
    throw InputError(
        "`end` ({}) is before `start` ({}). Swap them, or check their dates and zones.",
        period.zone.text_at(period.end), period.zone.text_at(period.start));
}

io::BandLabel temporal_band_label(std::string description, Zone zone, double start, double end) {
    return {std::move(description), BandTime{start, end}, zone.offset};
}

std::int64_t Schedule::steps_in(const BandPeriod& band_period) const {
    constexpr double rounding = 1e-6;
    return std::max<std::int64_t>(
        1, std::llround(std::ceil((band_period.end - band_period.start) / step - rounding)));
}

std::int64_t Schedule::steps() const {
    std::int64_t sum = 0;
    for (const BandPeriod& band_period : band_periods) sum += steps_in(band_period);
    return sum;
}

}  // namespace terracast::solar
