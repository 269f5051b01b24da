#include "engine/tools/solar/atmosphere/atmosphere.hpp"

#include <GeographicLib/NormalGravity.hpp>
#include <algorithm>
#include <cmath>

#include "kernels/solar/sky.hpp"

namespace terracast::solar {

AirColumn column_above(const Atmosphere& atmosphere, double height) {
    AirColumn column = static_cast<const AirColumn&>(atmosphere);
    column.pressure *= std::pow(1 - height / 44'331.5, 5.25588);  // The standard atmosphere.
    column.water *= std::exp(-height / atmosphere.water_scale_height);
    column.aod500 *= std::exp(-height / atmosphere.aerosol_scale_height);
    return column;
}

double air_density_at(const Atmosphere& atmosphere, double height) {
    return air_density(column_above(atmosphere, height).pressure, 15 - 0.0065 * height);
}

double air_density(double pascals, double celsius) {
    return pascals / 101'000 * 283 / (273 + celsius);
}

double geopotential_height(double altitude, double latitude) {
    const auto potential = [&](double metres) {
        double northwards = 0;
        double upwards = 0;
        return GeographicLib::NormalGravity::WGS84().Gravity(latitude, metres, northwards, upwards);
    };
    return std::clamp<double>((potential(0) - potential(altitude)) / 9.80665,
                              kernels::AirLevels::bottom, kernels::AirLevels::top);
}

}  // namespace terracast::solar
