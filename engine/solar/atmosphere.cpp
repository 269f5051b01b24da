#include "engine/solar/atmosphere.hpp"

#include <GeographicLib/NormalGravity.hpp>
#include <algorithm>
#include <cmath>

#include "kernels/solar/sunlight.hpp"

namespace terracast::solar {

AirColumn Atmosphere::above(double height) const {
    AirColumn column = static_cast<const AirColumn&>(*this);
    column.pressure *= std::pow(1 - height / 44'331.5, 5.25588);  // The standard atmosphere.
    column.water *= std::exp(-height / water_scale_height);
    column.aod500 *= std::exp(-height / aerosol_scale_height);
    return column;
}

double Atmosphere::density_at(double height) const {
    return air_density(above(height).pressure, 15 - 0.0065 * height);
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
