// The Sun's apparent position from one cell, with the cell's own refraction and terrain shadow.
#if defined(TERRACAST_SOLAR_SUN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_SOLAR_SUN_INL
#undef TERRACAST_SOLAR_SUN_INL
#else
#define TERRACAST_SOLAR_SUN_INL
#endif

#include "kernels/core/angles-inl.hpp"
#include "kernels/rays/horizon-inl.hpp"
#include "kernels/solar/sky.hpp"
#include "kernels/terrain/target-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Locates `place` in a table of `count` entries numbered from `first`, clamping it to the table.
/// The returned entry counts from 0.
TERRACAST_LANE_FN Between between_entries(Float place, int first, int count) {
    const Float inside =
        clamped(place, static_cast<float>(first), static_cast<float>(first + count - 1));
    const Int entry = min(truncated(inside), Int{first + count - 2});
    return {entry - first, inside - to_float(entry)};
}

struct LocalAir {
    Float height;  ///< Geopotential metres.
    Between level;
    Float density;
};

TERRACAST_LANE_FN LocalAir air_at(const Air& air, const RaySetup& setup, const Target& target,
                                  Strip strip) {
    Float altitude = target.ground + setup.receiver_height;
    if (air.undulation) altitude = altitude - get(strip, air.undulation);
    altitude = clamped(altitude, 2 * AirLevels::bottom, 2 * AirLevels::top);
    // Gravity falls with the square of the distance from the Earth's centre.
    const Float radius = target.site.earth_radius;
    const Float height = clamped(target.site.gravity * altitude * radius / (radius + altitude),
                                 AirLevels::bottom, AirLevels::top);
    const Between level = between_entries((height - AirLevels::bottom) / air.levels.spacing,
                                          air.levels.first, air.levels.count);
    return {height, level,
            between(gather(air.density.data, level.entry),
                    gather(air.density.data + 1, level.entry), level.share)};
}

/// The direction of the Sun as seen from a cell.
struct SeenSun {
    EastNorth bearing;  ///< The horizontal unit vector towards the Sun.
    Float sine;         ///< The sine of the apparent elevation.
    Float cosine;
};

TERRACAST_LANE_FN SeenSun seen_towards(const Directions& direction) {
    const Float length = sqrt(dot(direction.level, direction.level));
    const Mask off_zenith = length > 1e-9F;
    const Float to_unit = 1.0F / length;
    return {{select(off_zenith, direction.level.east * to_unit, 0.0F),
             select(off_zenith, direction.level.north * to_unit, 1.0F)},
            direction.up,
            fmax(1e-9F, length)};
}

/// Approximates the tangent of a small angle, such as the few degrees in the refraction formula.
TERRACAST_LANE_FN Float small_tangent(Float degrees) {
    const Float radians = degrees * (1 / degrees_per_radian);
    return mul_add(radians * radians, radians * (1.0F / 3), radians);
}

TERRACAST_LANE_FN Vector direction_of(const Sun& sun) {
    return {sun.direction[0], sun.direction[1], sun.direction[2]};
}

/// Returns the Sun's apparent direction from a site, with the parallax and refraction of Reda
/// and Andreas (2004).
TERRACAST_LANE_FN SeenSun seen_from(const Site& site, const Sun& sun, Float density) {
    const Vector to_sun = direction_of(sun);
    const SeenSun real = seen_towards(
        {{dot(to_sun, site.east), dot(to_sun, site.north)}, dot(to_sun, site.up) - sun.parallax});
    const Float elevation = degrees_per_radian * elevation_of(real.sine, real.cosine);
    const Float shift = small_tangent(10.3F / (elevation + 5.11F));
    constexpr float lowest_cotangent = 36.3678F;  // The formula's value at lowest_refracted.
    const Float cotangent =
        select(elevation >= lowest_refracted,
               mul_add(-shift, real.sine, real.cosine) / mul_add(shift, real.cosine, real.sine),
               lowest_cotangent);
    const Float refraction = small_tangent(density * (1.02F / 60) * cotangent);

    const Float up = mul_add(refraction, real.cosine, real.sine);
    const Float level = mul_add(-refraction, real.sine, real.cosine);
    const Float to_unit = 1.0F / sqrt(mul_add(up, up, level * level));
    return {real.bearing, up * to_unit, level * to_unit};
}

TERRACAST_LANE_FN Float incidence_on(const Directions& normal, const SeenSun& sun) {
    return mul_add(dot(normal.level, sun.bearing), sun.cosine, normal.up * sun.sine);
}

/// Tests whether the Sun's centre is above the horizon, which on a peak is below the level. A ray
/// that grazes the terrain counts as lit.
TERRACAST_LANE_FN Mask is_lit(const RayScene& scene, const Target& target, const Target& far,
                              const SeenSun& sun, Mask wanted, Int& blocker) {
    const Float tangent = sun.sine / sun.cosine;
    Mask is_up = wanted && sun.sine > 0.0F;
    if (const Mask is_low = wanted && !is_up && sun.sine > lowest_sun; any(is_low)) {
        is_up = is_up || (is_low && tangent > dip_towards(scene, target, far, sun.bearing, is_low));
    }
    if (!any(is_up)) return is_up;
    constexpr float grazing = 0x1p-20F;
    return is_up && !horizon_towards<Seek::any_blocker>(scene, target, far, sun.bearing,
                                                        mul_add(abs(tangent), grazing, tangent),
                                                        is_up, blocker)
                         .is_above_floor();
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
