// What R3 and R2 share: where a target lies, whether it is in view, and the verdict on it.
#if defined(TERRACAST_VIEWSHED_TARGET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_VIEWSHED_TARGET_INL
#undef TERRACAST_VIEWSHED_TARGET_INL
#else
#define TERRACAST_VIEWSHED_TARGET_INL
#endif

#include "kernels/common/lift-inl.hpp"
#include "kernels/viewshed/scene.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Ground metres from the observer.
struct Bearing {
    Float east;
    Float north;
    Float distance_squared;
};

TERRACAST_LANE_FN Bearing bearing_of(const Scene& scene, Cells offset) {
    const Float cols = to_float(offset.col);
    const Float rows = to_float(offset.row);
    const Float east = mul_add(cols, scene.east_per_col, rows * scene.east_per_row);
    const Float north = mul_add(cols, scene.north_per_col, rows * scene.north_per_row);
    return {east, north, east * east + north * north};
}

TERRACAST_LANE_FN Float drop_at(const Scene& scene, const Bearing& bearing) {
    return scene.drop_per_square_metre * bearing.distance_squared;
}

/// Positive where the angle of (sin_side, cos_side) lies up to 180 degrees beyond `limit`.
TERRACAST_LANE_FN Float beyond(GridDirection limit, Float sin_side, Float cos_side) {
    return sin_side * limit.cos - cos_side * limit.sin;
}

/// Whether a target on that ground is judged at all.
TERRACAST_LANE_FN Mask in_view(const Scene& scene, const Bearing& bearing, Float ground) {
    const FieldOfView& view = scene.view;
    const Mask in_range = is_known(ground) &&
                          bearing.distance_squared >= view.min_distance_squared &&
                          bearing.distance_squared <= view.max_distance_squared;
    if (!view.has_angles) return in_range;

    const Mask after_start = beyond(view.azimuth_start, bearing.east, bearing.north) >= 0.0F;
    const Mask before_end = beyond(view.azimuth_end, bearing.east, bearing.north) <= 0.0F;
    const Mask in_sector = view.wide_sector ? after_start || before_end : after_start && before_end;

    const Float distance = sqrt(bearing.distance_squared);
    const Float above_eye = ground - scene.observer_ground +
                            (scene.target_height - scene.eye_height) - drop_at(scene, bearing);
    return in_range && in_sector && beyond(view.min_pitch, above_eye, distance) >= 0.0F &&
           beyond(view.max_pitch, above_eye, distance) <= 0.0F;
}

/// The greatest required height that counts as seen.
TERRACAST_LANE_FN float seen_up_to(const Scene& scene) {
    return scene.target_height * (1 + grazing);
}

TERRACAST_LANE_FN Int verdict_on(const Scene& scene, Float required_height) {
    const Int judged =
        select(required_height <= seen_up_to(scene), int{verdict::seen}, int{verdict::hidden});
    return select(is_known(required_height), judged, int{verdict::unknown});
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
