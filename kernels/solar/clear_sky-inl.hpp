// Interpolates in the ClearSky table for one cell.
#if defined(TERRACAST_SOLAR_CLEAR_SKY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_SOLAR_CLEAR_SKY_INL
#undef TERRACAST_SOLAR_CLEAR_SKY_INL
#else
#define TERRACAST_SOLAR_CLEAR_SKY_INL
#endif

#include "kernels/solar/sun-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

struct ClearLights {
    Float direct_normal;
    Float circumsolar;
    Float isotropic;
};

TERRACAST_LANE_FN ClearLights between(const ClearLights& from, const ClearLights& to, Float share) {
    return {between(from.direct_normal, to.direct_normal, share),
            between(from.circumsolar, to.circumsolar, share),
            between(from.isotropic, to.isotropic, share)};
}

/// Locates an albedo among `count` that are evenly spaced from 0 to 1, or is 0 if there is one.
TERRACAST_LANE_FN Between between_albedos(Float albedo, int count) {
    if (count == 1) return {0, 0.0F};
    return between_entries(albedo * static_cast<float>(count - 1), 0, count);
}

class LocalSky {
public:
    TERRACAST_LANE_FN LocalSky(const ClearSky& sky, const LocalAir& air, Float albedo)
        : sky_(sky), level_(air.level), albedo_(between_albedos(albedo, sky.albedos)) {}

    /// `sine` is that of the Sun's apparent elevation.
    TERRACAST_LANE_FN ClearLights at(Float sine) const {
        constexpr int zeniths = ClearSky::columns;
        const int levels = sky_.table.rows / sky_.albedos;
        const Float steps = sqrt(abs(sine)) * float{ClearSky::steps_up};
        const Between zenith = between_entries(
            select(sine < 0.0F, -steps, steps) + float{ClearSky::steps_down}, 0, zeniths);
        const Int index =
            ((albedo_.entry * levels + level_.entry) * zeniths + zenith.entry) * floats_per_entry;
        const ClearLights darker = bilinear(sky_.table.row(0), index, zenith.share);
        if (sky_.albedos == 1) return darker;
        return between(darker, bilinear(sky_.table.row(levels), index, zenith.share),
                       albedo_.share);
    }

private:
    static constexpr int floats_per_entry = sizeof(ClearLight) / sizeof(float);

    TERRACAST_LANE_FN static ClearLights entry(const ClearLight* first, Int index) {
        return {gather(&first->direct_normal, index), gather(&first->circumsolar, index),
                gather(&first->isotropic, index)};
    }

    TERRACAST_LANE_FN ClearLights bilinear(const ClearLight* lower, Int index, Float share) const {
        const ClearLight* const upper = lower + sky_.table.cols;
        return between(between(entry(lower, index), entry(lower + 1, index), share),
                       between(entry(upper, index), entry(upper + 1, index), share), level_.share);
    }

    const ClearSky& sky_;
    Between level_;
    Between albedo_;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
