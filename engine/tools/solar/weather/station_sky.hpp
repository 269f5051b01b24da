// The clear sky over a weather station, which measurements are compared with.
#pragma once

#include "engine/geodesy/spa.hpp"
#include "engine/tools/solar/atmosphere/clear_sky.hpp"
#include "engine/tools/solar/weather/weather.hpp"

namespace terracast::solar {

inline constexpr double solar_constant = 1361;  // W/m2

/// Light on open level ground, in W/m2, or in J/m2 when summed over time.
struct LevelLight {
    double direct = 0;
    double diffuse = 0;
    double direct_normal = 0;
    double extraterrestrial = 0;

    LevelLight plus(const LevelLight& other, double times) const {
        return {direct + times * other.direct, diffuse + times * other.diffuse,
                direct_normal + times * other.direct_normal,
                extraterrestrial + times * other.extraterrestrial};
    }
};

class StationSky {
public:
    StationSky(const Station& station, const Atmosphere& atmosphere, double albedo,
               Progress& progress);

    /// Returns the sine of the Sun's apparent elevation.
    double sine_of(const SunPosition& sun) const;

    LevelLight light(const SunPosition& sun) const { return light(sine_of(sun), sun.brightness()); }
    LevelLight light(double sine, double brightness) const;

    /// Returns the fraction of the diffuse light that comes from around the Sun.
    double circumsolar_share(double sine) const;

private:
    std::array<double, 3> up_;  ///< In the Earth-fixed axes of kernels::Sun.
    double height_;
    double density_;
    ClearSkyTable table_;
};

}  // namespace terracast::solar
