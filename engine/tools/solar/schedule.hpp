// The times at which light is computed: instants, periods, and the time steps of each band.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/calendar.hpp"
#include "engine/geodesy/spa.hpp"
#include "engine/io/raster/write/raster_sink.hpp"

namespace terracast::solar {

/// A span of time, with the time zone that is used for its clock times and dates.
struct Period {
    double start = 0;
    double end = 0;
    Zone zone;
};

/// Converts two times to a Period. Throws if the end is before the start.
Period period_of(const Time& start, const Time& end, std::optional<double> utc_offset);

/// Returns the label of a time-series band that QGIS's temporal controller shows from
/// `start` to `end`.
io::BandLabel temporal_band_label(std::string description, Zone zone, double start, double end);

/// The time span of one output band: from `start` to `end` in steps, or one instant if
/// they are equal.
struct BandPeriod {
    double start = 0;
    double end = 0;
    io::BandLabel label;

    double hours() const { return (end - start) / seconds_per_hour; }
};

/// The factors by which clouds scale the clear-sky light in one time step. See
/// kernels::LightWeights.
struct Cloudiness {
    double direct = 1;
    double diffuse = 1;
    double cloud = 0;
    double circumsolar_scale = 1;  ///< Scales the clear sky's circumsolar fraction.
    double isotropic_light = 0;    ///< Extra isotropic sky light, in W/m2 over the whole spectrum.
};

/// Returns the cloudiness of the time step from `start` to `end`. `sun` is the Sun's position in
/// the middle of the step.
using CloudCover = std::function<Cloudiness(double start, double end, const SunPosition& sun)>;

struct Schedule {
    std::vector<BandPeriod> band_periods;
    double step = 0;           ///< Seconds. A period's last step may be shorter.
    CloudCover clouds;         ///< Empty for a clear sky.
    bool takes_means = false;  ///< A span's light is its mean in W/m2, not its sum in kWh/m2.

    std::int64_t steps_in(const BandPeriod& band_period) const;
    std::int64_t steps() const;
};

}  // namespace terracast::solar
