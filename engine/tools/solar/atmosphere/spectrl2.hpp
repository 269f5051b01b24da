// SPECTRL2, the clear-sky spectrum of Bird and Riordan (1986), in the form that pvlib gives it.
//
// Light is in W/m2/nm at 1 AU, in 122 bands from 300 to 4000 nm. The coefficients are NREL's: see
// resources/solar/NREL_NOTICE.txt.
#pragma once

#include <array>
#include <cstddef>

#include "engine/tools/solar/atmosphere/atmosphere.hpp"

namespace terracast::solar {

struct SpectralBand {
    double wavelength;        ///< nm
    double extraterrestrial;  ///< W/m2/nm
    double water;             ///< Absorption coefficient, as are the next two.
    double ozone;
    double mixed_gases;
};

inline constexpr std::size_t band_count = 122;
const std::array<SpectralBand, band_count>& spectral_bands();

/// Clear-sky light in one spectral band, at one solar zenith angle.
struct BandLight {
    double direct_normal = 0;
    double beam_share = 0;  ///< Direct normal light as a fraction of the extraterrestrial light.
    double scattered = 0;   ///< Light scattered by air and aerosol, divided by cos(zenith).
    double sky_reflectance = 0;
    double correction = 1;

    /// Returns the diffuse light on level ground, divided by cos(zenith).
    double diffuse_over_cosine(double albedo) const {
        const double bounce = sky_reflectance * albedo;
        return correction * (scattered + (direct_normal + scattered) * bounce / (1 - bounce));
    }
};

class Spectrl2 {
public:
    explicit Spectrl2(const AirColumn& air);

    /// The terms that depend on the sunlight's slant path through the air.
    struct Path {
        double air_mass;
        double ozone_mass;
        double forward_share;  ///< Fraction of the aerosol's scattering that goes forwards.
    };

    /// Returns the path for the cosine of the apparent zenith angle, from 0 to 1.
    Path path_at(double zenith_cosine) const;

    BandLight light(std::size_t band, const Path& path) const;

private:
    /// One band's vertical optical depths, and its other terms that do not depend on the Sun.
    struct Optics {
        double rayleigh = 0;
        double aerosol_scattering = 0;
        double aerosol_absorption = 0;
        double sky_reflectance = 0;
        double correction = 1;
    };

    double forward_share(double zenith_cosine) const;

    /// Returns the optical depth of absorption by water, mixed gases and aerosol along a path.
    double absorption(std::size_t band, double air_mass) const;

    AirColumn air_;
    std::array<Optics, band_count> optics_;
};

}  // namespace terracast::solar
