// Air that thins with height. Heights here are geopotential metres above sea level.
#pragma once

namespace terracast::solar {

/// A cloudless sky, as it is above one place.
struct AirColumn {
    double pressure = 101'325;  ///< Pa
    double water = 1.42;        ///< Precipitable, in cm.
    double ozone = 0.344;       ///< atm-cm
    double aod500 = 0.1;        ///< The aerosol's optical depth at 500 nm,
    double angstrom = 1.14;     ///< its Angstrom exponent,
    double ssa = 0.945;         ///< its single-scattering albedo at 400 nm,
    double asymmetry = 0.65;    ///< and the mean cosine of its scattering angle.
};

/// The column above sea level, and how it thins.
struct Atmosphere : AirColumn {
    double water_scale_height = 2000;  ///< Metres over which it falls to 1 / e.
    double aerosol_scale_height = 2000;
};

AirColumn column_above(const Atmosphere& atmosphere, double height);

/// Relative to 1010 hPa and 10 C, where the formula for refraction holds as it stands.
double air_density(double pascals, double celsius);

/// The same, at the standard atmosphere's temperature for that height.
double air_density_at(const Atmosphere& atmosphere, double height);

/// For metres above sea level, by normal gravity at that latitude, and within the troposphere.
double geopotential_height(double altitude, double latitude);

}  // namespace terracast::solar
