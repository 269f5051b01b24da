// Scales the clear sky so that open level ground at a station receives what was measured there.
//
// Within each reading, the measured light is spread over time as a clear sky's is. So steps may be
// longer or shorter than readings, and need not line up with them.
#pragma once

#include "engine/tools/solar/atmosphere/clear_sky.hpp"
#include "engine/tools/solar/schedule.hpp"
#include "engine/tools/solar/weather/weather_series.hpp"

namespace terracast::solar {

class Clouds {
public:
    Clouds(Weather weather, const Station& station, const Atmosphere& atmosphere, double albedo,
           Progress& progress);

    /// Throws if the weather has a gap in daylight, and warns of irradiance that does not fit the
    /// Sun's position.
    void check(const Period& period, const Warn& warn, Progress& progress);

    /// Returns the cloudiness of one time step. Serves as a CloudCover.
    Cloudiness during(double start, double end, const SunPosition& sun);

private:
    /// Light on open level ground at the station, in W/m2, or in J/m2 when summed over time.
    struct Light {
        double direct = 0;
        double diffuse = 0;
        double direct_normal = 0;
        double extraterrestrial = 0;

        Light plus(const Light& other, double times) const;
    };

    /// A reading cut into short equal slices.
    struct Spread {
        Reading reading;                  ///< Global and diffuse are filled in, unless it is a gap.
        bool is_estimated = false;        ///< Diffuse was estimated from global alone.
        std::vector<Light> clear_so_far;  ///< Cumulative clear-sky light at each slice's edge.

        /// Return the clear-sky or measured J/m2 from the reading's start to `instant`.
        Light clear_by(double instant) const;
        Light measured_by(double instant) const;
    };

    double zenith_cosine(const SunPosition& sun) const;
    Light clear_light(const SunPosition& sun) const;
    const Spread& spread_at(double instant);
    Light mean_measured(double start, double end);
    InputError gap_error(double instant, const Period& period) const;

    WeatherSeries weather_;
    Coordinates place_;
    double height_;
    double density_;
    ClearSkyTable table_;
    Spread spread_;  ///< Cache of the last spread_at() result.
};

}  // namespace terracast::solar
