// The model atmosphere, which thins with height. Heights here are geopotential metres
// above sea level.
#pragma once

namespace terracast::solar {

/// The cloudless atmosphere above one place.
struct AirColumn {
    double pressure = 101'325;  ///< Pa
    double water = 1.42;        ///< Precipitable water, in cm.
    double ozone = 0.344;       ///< atm-cm
    double aod500 = 0.1;        ///< Aerosol optical depth at 500 nm.
    double angstrom = 1.14;     ///< The aerosol's Angstrom exponent.
    double ssa = 0.945;         ///< The aerosol's single-scattering albedo at 400 nm.
    double asymmetry = 0.65;    ///< Mean cosine of the aerosol's scattering angle.
};

/// The air column above sea level, and the scale heights by which it thins.
struct Atmosphere : AirColumn {
    double water_scale_height = 2000;  ///< Metres over which water vapour falls to 1 / e.
    double aerosol_scale_height = 2000;
};

AirColumn column_above(const Atmosphere& atmosphere, double height);

/// Returns the air's density relative to that at 1010 hPa and 10 C, where the refraction formula
/// needs no correction.
double air_density(double pascals, double celsius);

/// Returns air_density() at a height, with the standard atmosphere's temperature there.
double air_density_at(const Atmosphere& atmosphere, double height);

/// Converts metres above sea level to geopotential height, by normal gravity at the latitude. The
/// result is clamped to the troposphere.
double geopotential_height(double altitude, double latitude);

}  // namespace terracast::solar
