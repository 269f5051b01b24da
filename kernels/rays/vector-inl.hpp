// Vectors in the Earth-fixed axes of sites.hpp.
#if defined(TERRACAST_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_VECTOR_INL
#undef TERRACAST_VECTOR_INL
#else
#define TERRACAST_VECTOR_INL
#endif

#include "kernels/core/lanes-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

struct Vector {
    Float x;
    Float y;
    Float z;
};

TERRACAST_LANE_FN Vector operator*(Float times, const Vector& a) {
    return {times * a.x, times * a.y, times * a.z};
}

TERRACAST_LANE_FN Vector mul_add(Float times, const Vector& a, const Vector& b) {
    return {mul_add(times, a.x, b.x), mul_add(times, a.y, b.y), mul_add(times, a.z, b.z)};
}

TERRACAST_LANE_FN Float dot(const Vector& a, const Vector& b) {
    return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z));
}

TERRACAST_LANE_FN Vector normalized(const Vector& a) { return (1.0F / sqrt(dot(a, a))) * a; }

TERRACAST_LANE_FN Float distance_from_axis(const Vector& a) {
    return sqrt(mul_add(a.x, a.x, a.y * a.y));
}

/// A horizontal vector, in local east and north components.
struct EastNorth {
    Float east;
    Float north;
};

TERRACAST_LANE_FN Float dot(const EastNorth& a, const EastNorth& b) {
    return mul_add(a.east, b.east, a.north * b.north);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
