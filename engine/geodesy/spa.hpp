// The Sun's position, by NREL's Solar Position Algorithm (Reda and Andreas 2004).
//
// It is good to 0.0003 degrees. Instants are seconds from 1970 in UTC, which is taken for UT1; that
// can turn the Earth by up to 0.004 degrees.
#pragma once

#include <array>

#include "engine/geodesy/coordinates.hpp"
#include "kernels/solar/sky.hpp"

namespace terracast::solar {

/// A direction in the sky, in degrees. The azimuth runs clockwise from true north.
struct AzimuthElevation {
    double azimuth = 0;
    double elevation = 0;
};

struct SunPosition {
    Coordinates subsolar_point;  ///< The subsolar point's longitude and latitude, in degrees.
    double distance = 1;         ///< AU

    /// Returns the position `seconds` later, allowing only for the Earth's rotation.
    SunPosition after(double seconds) const;

    /// Returns the Sun's apparent direction from a longitude and latitude, refracted by air of
    /// relative density `density` (see kernels::Air).
    AzimuthElevation seen_from(Coordinates place, double density) const;

    /// Returns the extraterrestrial irradiance as a fraction of that at 1 AU.
    double brightness() const { return 1 / (distance * distance); }

    kernels::Sun for_kernels() const;
};

/// Seconds by which Terrestrial Time is ahead of UT1. A minute's error moves the Sun 0.0007
/// degrees.
double delta_t_at(double instant);

SunPosition sun_at(double instant, double delta_t);
inline SunPosition sun_at(double instant) { return sun_at(instant, delta_t_at(instant)); }

}  // namespace terracast::solar
