// Scales the clear sky so that open level ground at a station receives what was measured there.
//
// Within each reading, the measured light is spread over time as a clear sky's is. So steps may be
// longer or shorter than readings, and need not line up with them.
#pragma once

#include "engine/tools/solar/schedule.hpp"
#include "engine/tools/solar/weather/station_sky.hpp"
#include "engine/tools/solar/weather/weather_series.hpp"

namespace terracast::solar {

class Clouds {
public:
    Clouds(WeatherSeries weather, StationSky sky)
        : weather_(std::move(weather)), sky_(std::move(sky)) {}

    /// Throws if the weather has a gap in daylight, and warns of irradiance that does not fit the
    /// Sun's position.
    void check(const Period& period, const Warn& warn, Progress& progress);

    /// Returns the cloudiness of one time step, or of an instant. Serves as a CloudCover.
    Cloudiness during(double start, double end, const SunPosition& sun);

private:
    using Light = LevelLight;

    /// A reading cut into short equal slices.
    struct Spread {
        Reading reading;                  ///< Global and diffuse are filled in, unless it is a gap.
        bool is_estimated = false;        ///< Diffuse was estimated from global alone.
        std::vector<Light> clear_so_far;  ///< Cumulative clear-sky light at each slice's edge.

        /// Return the clear-sky or measured J/m2 from the reading's start to `instant`.
        Light clear_by(double instant) const;
        Light measured_by(double instant) const;
    };

    const Spread& spread_at(double instant);
    Light mean_of(Light (Spread::*light_by)(double) const, double start, double end);
    double beam_in_twilight(double instant, bool is_dawn);
    InputError gap_error(double instant, const Period& period) const;

    WeatherSeries weather_;
    StationSky sky_;
    Spread spread_;                                  ///< Cache of the last spread_at() result.
    std::pair<double, double> twilight_{nodata, 0};  ///< Cache: a start, and beam_in_twilight().
};

}  // namespace terracast::solar
