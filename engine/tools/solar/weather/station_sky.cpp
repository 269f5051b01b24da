#include "engine/tools/solar/weather/station_sky.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace terracast::solar {

namespace {

constexpr double degree = std::numbers::pi / 180;

std::array<double, 3> vertical_at(Coordinates place) {
    const double level = std::cos(place.y * degree);
    return {level * std::cos(place.x * degree), level * std::sin(place.x * degree),
            std::sin(place.y * degree)};
}

}  // namespace

StationSky::StationSky(const Station& station, const Atmosphere& atmosphere, double albedo,
                       Progress& progress)
    : up_(vertical_at(station.place)),
      height_(geopotential_height(station.height, station.place.y)),
      density_(air_density_at(atmosphere, height_)),
      table_(atmosphere, kernels::AirLevels::only(height_), {}, albedo, progress) {}

double StationSky::sine_of(const SunPosition& sun) const {
    const kernels::Sun far = sun.for_kernels();
    const double up = std::inner_product(up_.begin(), up_.end(), far.direction.begin(), 0.0);
    if (up < kernels::lowest_sun) return up;
    const double elevation = std::asin(std::min(1.0, up - far.parallax * (1 - up * up)));
    return std::sin(elevation + kernels::refraction_at(elevation, density_));
}

LevelLight StationSky::light(double sine, double brightness) const {
    if (sine <= 0) return {};
    const kernels::ClearLight clear = table_.at(sine);
    return LevelLight{}.plus(
        {clear.direct_normal * sine, (clear.circumsolar + clear.isotropic) * sine,
         clear.direct_normal, solar_constant * sine},
        brightness);
}

double StationSky::circumsolar_share(double sine) const {
    const kernels::ClearLight clear = table_.at(std::max(0.0, sine));
    return clear.circumsolar / std::max(1e-30F, clear.circumsolar + clear.isotropic);
}

}  // namespace terracast::solar
