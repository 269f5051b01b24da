#include "engine/tools/solar/atmosphere/clear_sky.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace terracast::solar {

namespace {

using kernels::AirLevels;
using kernels::ClearLight;

// The table's resolution, which keeps interpolation within 0.1 W/m2 of the exact spectral sum.
constexpr int zeniths = 128;
constexpr int albedo_steps = 16;
constexpr double levels_per_scale_height = 32;
constexpr double widest_spacing = 64;  // m

/// Geopotential heights differ from altitudes by less than this share.
constexpr double gravity_margin = 0.01;

}  // namespace

AirTable::AirTable(const Atmosphere& atmosphere, double lowest, double highest) {
    const double scale = std::min(atmosphere.water_scale_height, atmosphere.aerosol_scale_height);
    levels_.spacing = static_cast<float>(std::min(widest_spacing, scale / levels_per_scale_height));
    const auto level_below = [&](double height) {
        const double inside = std::clamp<double>(height, AirLevels::bottom, AirLevels::top);
        return static_cast<int>((inside - AirLevels::bottom) / levels_.spacing);
    };
    levels_.first = level_below(lowest - gravity_margin * std::abs(lowest) - 1);
    levels_.count =
        level_below(highest + gravity_margin * std::abs(highest) + 1) - levels_.first + 2;

    density_ = {levels_.count, 1};
    for (int level = 0; level < levels_.count; ++level) {
        density_[{level, 0}] =
            static_cast<float>(air_density_at(atmosphere, levels_.height(level)));
    }
}

ClearSkyTable::ClearSkyTable(const Atmosphere& atmosphere, const AirLevels& levels,
                             const Wavelengths& range, std::optional<double> albedo,
                             Progress& progress)
    : albedos_(albedo ? 1 : albedo_steps + 1), table_(zeniths, levels.count * albedos_, {}) {
    const std::array<double, band_count> weights = range.weights();
    tbb::parallel_for(0, levels.count, [&](int level) {
        const Spectrl2 model(column_above(atmosphere, levels.height(level)));
        for (int zenith = 0; zenith < zeniths; ++zenith) {
            const Spectrl2::Path path = model.path_at(std::pow(zenith / (zeniths - 1.0), 2));
            for (std::size_t band = 0; band < band_count; ++band) {
                if (weights[band] == 0) continue;
                const BandLight light = model.light(band, path);
                for (int table = 0; table < albedos_; ++table) {
                    const double diffuse =
                        weights[band] *
                        light.diffuse_over_cosine(albedo.value_or(table / double{albedo_steps}));
                    ClearLight& sum = table_[{zenith, table * levels.count + level}];
                    sum.direct_normal += static_cast<float>(weights[band] * light.direct_normal);
                    sum.circumsolar += static_cast<float>(diffuse * light.beam_share);
                    sum.isotropic += static_cast<float>(diffuse * (1 - light.beam_share));
                }
            }
        }
        progress.poll();
    });
}

ClearLight ClearSkyTable::at(double zenith_cosine) const {
    const double place = std::sqrt(zenith_cosine) * (zeniths - 1);
    const int entry = std::min(static_cast<int>(place), zeniths - 2);
    const auto between = [&](float ClearLight::* part) {
        return std::lerp(table_[{entry, 0}].*part, table_[{entry + 1, 0}].*part,
                         static_cast<float>(place - entry));
    };
    return {between(&ClearLight::direct_normal), between(&ClearLight::circumsolar),
            between(&ClearLight::isotropic)};
}

}  // namespace terracast::solar
