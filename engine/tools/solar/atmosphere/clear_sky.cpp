#include "engine/tools/solar/atmosphere/clear_sky.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace terracast::solar {

namespace {

using kernels::AirLevels;
using kernels::ClearLight;
using kernels::ClearSky;

// The table's resolution, which with ClearSky::columns keeps interpolation within 0.1 W/m2 of the
// exact spectral sum.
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
    constexpr int stride = AirLevels::per_path_level;
    const int last = level_below(highest + gravity_margin * std::abs(highest) + 1) + 1;
    levels_.first = level_below(lowest - gravity_margin * std::abs(lowest) - 1) / stride * stride;
    levels_.count = divide_up(last - levels_.first, stride) * stride + 1;

    density_ = {levels_.count, 1};
    for (int level = 0; level < levels_.count; ++level) {
        density_[{level, 0}] =
            static_cast<float>(air_density_at(atmosphere, levels_.height(level)));
    }
}

// The beam passes its lowest point level, and then climbs. By symmetry, its optical depth is twice
// that of a level beam at the lowest point, less that of a beam from as far above the level.
std::array<double, band_count> beam_from_below(const Atmosphere& atmosphere, double height,
                                               double sine) {
    constexpr double refracted_radius = 6'371'000 * 7.0 / 6;
    const double lowest = height - refracted_radius * sine * sine / 2;
    std::array<double, band_count> beam{};
    if (lowest < AirLevels::bottom) return beam;
    const Spectrl2 here(column_above(atmosphere, height));
    const Spectrl2 there(column_above(atmosphere, lowest));
    const Spectrl2::Path level = there.path_at(0);
    const Spectrl2::Path mirrored = here.path_at(-sine);
    for (std::size_t band = 0; band < band_count; ++band) {
        const BandLight grazing = there.light(band, level);
        const double from_above = here.light(band, mirrored).beam_share;
        if (from_above > 0) beam[band] = grazing.direct_normal * grazing.beam_share / from_above;
    }
    return beam;
}

ClearSkyTable::ClearSkyTable(const Atmosphere& atmosphere, const AirLevels& levels,
                             const Wavelengths& range, std::optional<double> albedo,
                             Progress& progress)
    : albedos_(albedo ? 1 : albedo_steps + 1),
      table_(ClearSky::columns, levels.count * albedos_, {}) {
    const std::array<double, band_count> weights = range.weights();
    tbb::parallel_for(0, levels.count, [&](int level) {
        const Spectrl2 model(column_above(atmosphere, levels.height(level)));
        for (int column = 0; column < ClearSky::steps_down; ++column) {
            const auto beam =
                beam_from_below(atmosphere, levels.height(level), ClearSky::sine_of(column));
            for (int table = 0; table < albedos_; ++table) {
                table_[{column, table * levels.count + level}].direct_normal = static_cast<float>(
                    std::inner_product(beam.begin(), beam.end(), weights.begin(), 0.0));
            }
        }
        for (int zenith = ClearSky::steps_down; zenith < ClearSky::columns; ++zenith) {
            const Spectrl2::Path path = model.path_at(ClearSky::sine_of(zenith));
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

}  // namespace terracast::solar
