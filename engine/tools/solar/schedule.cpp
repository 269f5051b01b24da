#include "engine/tools/solar/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "engine/catalogue/common_options.hpp"

namespace terracast::solar {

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
