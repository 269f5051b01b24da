// The sight line along a heading, for horizons and shadows.
#if defined(TERRACAST_LOOK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_LOOK_INL
#undef TERRACAST_LOOK_INL
#else
#define TERRACAST_LOOK_INL
#endif

#include "kernels/common/heading-inl.hpp"
#include "kernels/common/sight_line-inl.hpp"
#ifndef __CUDACC__
#include "kernels/common/abreast_cpu-inl.hpp"
#endif

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// As march(), to the very end of the heading.
template <class Sight>
TERRACAST_LANE_FN Int look_along(const Terrain& terrain, const Heading& heading, Sight& sight,
                                 Int likely_blocker) {
    const Ray& ray = heading.ray;
#ifdef __CUDACC__
    const Int blocker = march(terrain, ray, sight, likely_blocker);
#else
    const Int blocker = are_abreast(terrain.heights, ray)
                            ? run_march(AbreastMarch<Sight>(terrain, ray, sight, likely_blocker))
                            : march(terrain, ray, sight, likely_blocker);
#endif
    meet_last_crossing(terrain.heights, heading, sight);
    return blocker;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
