#include "tests/reference/sunlight.hpp"

#include <algorithm>
#include <numbers>

#include "engine/tools/solar/atmosphere/spectrl2.hpp"

namespace terracast::reference {

namespace {

constexpr double degree = std::numbers::pi / 180;

double sin(double degrees) { return std::sin(degrees * degree); }
double cos(double degrees) { return std::cos(degrees * degree); }

struct Transmittances {
    double air;
    double aerosol_scattering;
    double aerosol_absorption;
    double water;
    double mixed_gases;
};

Transmittances through(const solar::SpectralBand& band, const Air& air, double mass) {
    const double microns = band.wavelength / 1000;
    const double pressed = mass * air.pressure / 101'300;
    const double depth = air.aod500 * std::pow(microns / 0.5, -air.angstrom);
    const double ssa = air.ssa * std::exp(-0.095 * std::pow(std::log(microns / 0.4), 2));
    const double x = band.water * air.water * mass;
    const double y = band.mixed_gases * pressed;
    return {
        std::exp(-pressed / (std::pow(microns, 4) * (115.6406 - 1.3366 / std::pow(microns, 2)))),
        std::exp(-ssa * depth * mass), std::exp(-(1 - ssa) * depth * mass),
        std::exp(-0.2385 * x / std::pow(1 + 20.07 * x, 0.45)),
        std::exp(-1.41 * y / std::pow(1 + 118.3 * y, 0.45))};
}

double forward_share(const Air& air, double cosine) {
    const double g = std::log(1 - air.asymmetry);
    return 1 - 0.5 * std::exp((g * (1.459 + g * (0.1595 + 0.4129 * g)) +
                               g * (0.0783 + g * (-0.3824 - 0.5874 * g)) * cosine) *
                              cosine);
}

/// The direct normal and the diffuse horizontal light.
std::pair<double, double> clear_sky(const solar::SpectralBand& band, const Sun& sun, const Air& air,
                                    double albedo) {
    const double c = cos(sun.zenith);
    const double above = band.extraterrestrial / std::pow(sun.distance, 2);
    const Transmittances t =
        through(band, air, 1 / (c + 0.50572 * std::pow(96.07995 - sun.zenith, -1.6364)));
    const Transmittances back = through(band, air, 1.8);
    const double ozone =
        std::exp(-band.ozone * air.ozone * (1 + 22.0 / 6370) / std::sqrt(c * c + 44.0 / 6370));

    const double unabsorbed = above * ozone * t.mixed_gases * t.water * t.aerosol_absorption;
    const double direct = unabsorbed * t.air * t.aerosol_scattering;
    const double by_air = 0.5 * unabsorbed * c * (1 - std::pow(t.air, 0.95));
    const double by_aerosol =
        unabsorbed * c * std::pow(t.air, 1.5) * (1 - t.aerosol_scattering) * forward_share(air, c);
    const double sky = back.mixed_gases * back.water * back.aerosol_absorption *
                       (0.5 * (1 - back.air) + (1 - forward_share(air, 1 / 1.8)) * back.air *
                                                   (1 - back.aerosol_scattering));
    const double bounced = (direct * c + by_air + by_aerosol) * sky * albedo / (1 - sky * albedo);
    const double correction =
        band.wavelength <= 450 ? std::pow(band.wavelength / 1000 + 0.55, 1.8) : 1;
    return {direct, (by_air + by_aerosol + bounced) * correction};
}

double width_of(std::size_t band) {
    const auto& bands = solar::spectral_bands();
    return (bands[std::min(band + 1, bands.size() - 1)].wavelength -
            bands[band > 0 ? band - 1 : 0].wavelength) /
           2;
}

}  // namespace

double Place::geopotential() const {
    // Somigliana's formula, and the free-air gradient.
    const double s2 = std::pow(sin(latitude), 2);
    const double gravity =
        9.7803253359 * (1 + 0.00193185265 * s2) / std::sqrt(1 - 0.00669437999 * s2);
    return altitude * (gravity - 3.086e-6 * altitude / 2) / 9.80665;
}

Air Place::air_above(Air at_sea_level) const {
    at_sea_level.pressure *= std::pow(1 - geopotential() / 44'331.5, 5.25588);
    at_sea_level.water *= std::exp(-geopotential() / 2000);
    at_sea_level.aod500 *= std::exp(-geopotential() / 2000);
    return at_sea_level;
}

Sun Place::sun(double over_longitude, double over_latitude, double distance) const {
    const double hour_angle = longitude - over_longitude;
    double elevation = std::asin(sin(latitude) * sin(over_latitude) +
                                 cos(latitude) * cos(over_latitude) * cos(hour_angle)) /
                       degree;
    elevation -= 8.794 / 3600 / distance * cos(elevation);
    const double held = std::max(elevation, -0.8334);
    elevation += air_above({}).pressure / 101'000 * 283 / (288 - 0.0065 * geopotential()) * 1.02 /
                 (60 * std::tan((held + 10.3 / (held + 5.11)) * degree));
    const double from_south =
        std::atan2(sin(hour_angle), cos(hour_angle) * sin(latitude) -
                                        std::tan(over_latitude * degree) * cos(latitude));
    return {90 - elevation, from_south / degree + 180, distance};
}

double incidence_cosine(const Sun& sun, Plane receiver) {
    return cos(sun.zenith) * cos(receiver.tilt) +
           sin(sun.zenith) * sin(receiver.tilt) * cos(sun.azimuth - receiver.azimuth);
}

Light light_on(Plane receiver, const Sun& sun, bool lit, double sky_view, const Air& air,
               double albedo) {
    Light sum;
    if (sun.zenith >= 90) return sum;
    const double incidence = lit ? std::max(incidence_cosine(sun, receiver), 0.0) : 0;
    const auto& bands = solar::spectral_bands();
    for (std::size_t i = 0; i < bands.size(); ++i) {
        const double width = width_of(i);
        const auto [direct, diffuse] = clear_sky(bands[i], sun, air, albedo);
        const double k = direct * std::pow(sun.distance, 2) / bands[i].extraterrestrial;
        sum.direct += width * direct * incidence;
        sum.diffuse += width * diffuse *
                       (k * incidence / std::max(cos(sun.zenith), 0.01745) + (1 - k) * sky_view);
        sum.reflected += width * albedo * (direct * cos(sun.zenith) + diffuse) * (1 - sky_view);
    }
    return sum;
}

double beam_from_below(const Sun& sun, Place place) {
    const Air air = place.air_above({});
    place.altitude -= 7.433e6 * std::pow(cos(sun.zenith), 2) / 2;  // Where the beam is level.
    double sum = 0;
    for (std::size_t i = 0; const solar::SpectralBand& band : solar::spectral_bands()) {
        const double level = clear_sky(band, {90, 0, sun.distance}, place.air_above({}), 0).first;
        const double upper = clear_sky(band, {180 - sun.zenith, 0, sun.distance}, air, 0).first;
        sum += width_of(i++) * (upper > 0 ? level * level / upper : 0);
    }
    return sum;
}

}  // namespace terracast::reference
