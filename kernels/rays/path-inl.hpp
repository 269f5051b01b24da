// The path between two grid points: a straight line, one cubic, or a long line in pieces.
#if defined(TERRACAST_PATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_PATH_INL
#undef TERRACAST_PATH_INL
#else
#define TERRACAST_PATH_INL
#endif

#include "kernels/rays/long_line-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

struct Path {
    Curve curve;  ///< Valid only where `is_bent` is set and `is_long` is not.
    Mask is_bent;
    Mask is_long;

    TERRACAST_LANE_FN Path reversed() const { return {curve.reversed(), is_bent, is_long}; }
};

/// Like march(), along `path` strictly between two points.
template <bool long_lines, class RayVisitor>
TERRACAST_LANE_FN Int march_between(const Terrain& terrain, const Projection& projection,
                                    const GridPoint& from, const GridPoint& to, const Path& path,
                                    Mask wanted, RayVisitor& visitor, Int blocker) {
    constexpr Lines lines = Lines::between_places;
    if (long_lines && any(wanted && path.is_long)) {
        visitor = march_far_between(terrain, projection, from, to, wanted && path.is_long, visitor);
    }
    const Mask is_straight = wanted && !path.is_long && !path.is_bent;
    if (any(is_straight)) {
        blocker = march<lines>(terrain, StraightLine(from, to, is_straight), visitor, blocker);
    }
    const Mask is_cubic = wanted && !path.is_long && path.is_bent;
    if (any(is_cubic)) {
        blocker =
            march<lines>(terrain, Geodesic::between(from, path.curve, is_cubic), visitor, blocker);
    }
    return blocker;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
