#include "engine/tools/solar/atmosphere/spectrl2.hpp"

#include <cmath>
#include <numbers>

namespace terracast::solar {

namespace {

constexpr double reference_pressure = 101'300;  // Pa

/// Mean air mass for light that the ground reflects up and the sky scatters back.
constexpr double bounce_air_mass = 1.8;

/// The optical depth of a gas whose lines saturate.
double saturating(double amount, double strength, double saturation) {
    return amount == 0 ? 0 : strength * amount / std::pow(1 + saturation * amount, 0.45);
}

}  // namespace

const std::array<SpectralBand, band_count>& spectral_bands() {
    static constexpr auto bands = std::to_array<SpectralBand>({
#include "resources/spectrl2_coefficients.inc"
    });
    return bands;
}

Spectrl2::Spectrl2(const AirColumn& air) : air_(air) {
    const double backward_share = 1 - forward_share(1 / bounce_air_mass);
    for (std::size_t band = 0; band < band_count; ++band) {
        const double microns = spectral_bands()[band].wavelength / 1000;
        const double aerosol = air.aod500 * std::pow(microns / 0.5, -air.angstrom);
        const double scattering_share =
            air.ssa * std::exp(-0.095 * std::pow(std::log(microns / 0.4), 2));

        Optics& optics = optics_[band];
        optics.rayleigh = air.pressure / reference_pressure /
                          (std::pow(microns, 4) * (115.6406 - 1.3366 / (microns * microns)));
        optics.aerosol_scattering = scattering_share * aerosol;
        optics.aerosol_absorption = (1 - scattering_share) * aerosol;
        optics.correction = microns <= 0.45 ? std::pow(microns + 0.55, 1.8) : 1;

        const double past_air = std::exp(-optics.rayleigh * bounce_air_mass);
        const double past_aerosol = std::exp(-optics.aerosol_scattering * bounce_air_mass);
        optics.sky_reflectance =
            std::exp(-absorption(band, bounce_air_mass)) *
            (0.5 * (1 - past_air) + backward_share * past_air * (1 - past_aerosol));
    }
}

double Spectrl2::forward_share(double zenith_cosine) const {
    const double g = std::log(1 - air_.asymmetry);
    const double a = g * (1.459 + g * (0.1595 + 0.4129 * g));
    const double b = g * (0.0783 + g * (-0.3824 - 0.5874 * g));
    return 1 - 0.5 * std::exp((a + b * zenith_cosine) * zenith_cosine);
}

double Spectrl2::absorption(std::size_t band, double air_mass) const {
    const SpectralBand& gases = spectral_bands()[band];
    return saturating(gases.water * air_.water * air_mass, 0.2385, 20.07) +
           saturating(gases.mixed_gases * air_mass * air_.pressure / reference_pressure, 1.41,
                      118.3) +
           optics_[band].aerosol_absorption * air_mass;
}

Spectrl2::Path Spectrl2::path_at(double zenith_cosine) const {
    const double zenith = std::acos(zenith_cosine) * 180 / std::numbers::pi;
    constexpr double ozone_layer = 22.0 / 6370;  // The layer's height over the Earth's radius.
    // The air mass is Kasten and Young's (1989).
    return {1 / (zenith_cosine + 0.50572 * std::pow(96.07995 - zenith, -1.6364)),
            (1 + ozone_layer) / std::sqrt(zenith_cosine * zenith_cosine + 2 * ozone_layer),
            forward_share(zenith_cosine)};
}

BandLight Spectrl2::light(std::size_t band, const Path& path) const {
    const SpectralBand& source = spectral_bands()[band];
    const Optics& optics = optics_[band];
    const double unabsorbed =
        std::exp(-absorption(band, path.air_mass) - source.ozone * air_.ozone * path.ozone_mass);
    const double rayleigh = optics.rayleigh * path.air_mass;
    const double past_air = std::exp(-rayleigh);
    const double past_aerosol = std::exp(-optics.aerosol_scattering * path.air_mass);

    const double beam_share = unabsorbed * past_air * past_aerosol;
    const double by_air = 0.5 * (1 - std::exp(-0.95 * rayleigh));
    const double by_aerosol =
        past_air * std::sqrt(past_air) * (1 - past_aerosol) * path.forward_share;
    return {.direct_normal = source.extraterrestrial * beam_share,
            .beam_share = beam_share,
            .scattered = source.extraterrestrial * unabsorbed * (by_air + by_aerosol),
            .sky_reflectance = optics.sky_reflectance,
            .correction = optics.correction};
}

}  // namespace terracast::solar
