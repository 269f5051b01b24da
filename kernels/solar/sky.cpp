#include "kernels/solar/sky.hpp"

#include <algorithm>
#include <numbers>

namespace terracast::kernels {

double refraction_at(double elevation, double density) {
    constexpr double degree = std::numbers::pi / 180;
    const double degrees = std::max<double>(elevation / degree, lowest_refracted);
    return degree * density * 1.02 / 60 / std::tan(degree * (degrees + 10.3 / (degrees + 5.11)));
}

ClearLight ClearSky::at(int row, double sine) const {
    const double place =
        std::max(0.0, steps_down + std::copysign(std::sqrt(std::abs(sine)), sine) * steps_up);
    const int entry = std::min(static_cast<int>(place), columns - 2);
    const auto between = [&](float ClearLight::* part) {
        return std::lerp(table[{entry, row}].*part, table[{entry + 1, row}].*part,
                         static_cast<float>(place - entry));
    };
    return {between(&ClearLight::direct_normal), between(&ClearLight::circumsolar),
            between(&ClearLight::isotropic)};
}

}  // namespace terracast::kernels
