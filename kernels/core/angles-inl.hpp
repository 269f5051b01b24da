// Arc tangents and sines, accurate to 3e-7. The standard libraries' versions would give different
// results on the CPU and the GPU.
#if defined(TERRACAST_ANGLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_ANGLES_INL
#undef TERRACAST_ANGLES_INL
#else
#define TERRACAST_ANGLES_INL
#endif

#include <numbers>

#include "kernels/core/lanes-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

inline constexpr float right_angle = std::numbers::pi_v<float> / 2;
inline constexpr float degrees_per_radian = 180 / std::numbers::pi_v<float>;

/// Returns the elevation angle, in radians, of a line that rises by `up` over the horizontal
/// distance `along`, which must not be negative.
TERRACAST_LANE_FN Float elevation_of(Float up, Float along) {
    const Mask steep = abs(up) > along;
    const Float x = select(steep, along, abs(up)) / select(steep, abs(up), along);
    const Float square = x * x;
    // A minimax fit on 0 to 1.
    Float sum = mul_add(square, 0.00262223976F, -0.0151325176F);
    sum = mul_add(square, sum, 0.0411218293F);
    sum = mul_add(square, sum, -0.0736670345F);
    sum = mul_add(square, sum, 0.10573931F);
    sum = mul_add(square, sum, -0.141859755F);
    sum = mul_add(square, sum, 0.199903965F);
    sum = mul_add(square, sum, -0.333329856F);
    const Float nearer = mul_add(square * x, sum, x);
    const Float angle = select(steep, right_angle - nearer, nearer);
    return select(up < 0.0F, -angle, angle);
}

/// Returns std::atan2(y, x), or nodata if both are zero.
TERRACAST_LANE_FN Float angle_of(Float y, Float x) {
    const Float angle = elevation_of(y, abs(x));
    return select(x < 0.0F, select(y < 0.0F, -2 * right_angle, Float{2 * right_angle}) - angle,
                  angle);
}

/// Returns the sine of an angle from -pi/2 to pi/2, by its Taylor series.
TERRACAST_LANE_FN Float sine_of(Float radians) {
    const Float square = radians * radians;
    Float sum = mul_add(square, 1.0F / 6.2270208e9F, -1.0F / 3.99168e7F);
    sum = mul_add(square, sum, 1.0F / 362'880);
    sum = mul_add(square, sum, -1.0F / 5'040);
    sum = mul_add(square, sum, 1.0F / 120);
    sum = mul_add(square, sum, -1.0F / 6);
    return mul_add(square * radians, sum, radians);
}

struct SineCosine {
    Float sine;
    Float cosine;
};

/// Returns the sine and cosine of an angle from 0 to pi.
TERRACAST_LANE_FN SineCosine sine_and_cosine(Float radians) {
    const Float half = sine_of(0.5F * radians);
    return {sine_of(fmin(radians, 2 * right_angle - radians)), mul_add(half, -2.0F * half, 1.0F)};
}

/// Returns a vector's azimuth in degrees clockwise from north, from 0 to under 360, or nodata for
/// a zero vector.
TERRACAST_LANE_FN Float azimuth_of(Float east, Float north) {
    const Float from_east = degrees_per_radian * elevation_of(north, abs(east));
    const Float azimuth = select(east < 0.0F, 270.0F + from_east, 90.0F - from_east);
    return select(azimuth >= 360.0F || azimuth < 0.0F, 0.0F, azimuth);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
