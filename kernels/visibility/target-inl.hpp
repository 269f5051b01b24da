// What R3 and R2 share: where a target lies, whether it is in view, and the verdict on it.
#if defined(TERRACAST_VIEWSHED_TARGET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_VIEWSHED_TARGET_INL
#undef TERRACAST_VIEWSHED_TARGET_INL
#else
#define TERRACAST_VIEWSHED_TARGET_INL
#endif

#include "kernels/rays/path-inl.hpp"
#include "kernels/rays/required_height-inl.hpp"
#include "kernels/visibility/scene.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// A target's offset from the observer, in ground metres.
struct Bearing {
    Float east;
    Float north;
    Float distance_squared;
};

/// Converts a grid offset to ground metres, with the scale at the observer.
TERRACAST_LANE_FN Bearing bearing_along(const Scene& scene, Offsets way) {
    const Float east = mul_add(way.col, scene.east_per_col, way.row * scene.east_per_row);
    const Float north = mul_add(way.col, scene.north_per_col, way.row * scene.north_per_row);
    return {east, north, east * east + north * north};
}

/// The path and bearing from the observer to a target.
struct Course {
    GridPoint eye;
    Path path;
    Bearing bearing;
};

/// Without `long_lines`, no line may be longer than Bend::longest_metres. On CUDA the calls for
/// such lines slow a kernel by a fifth even where none is made, so each kernel is built both ways.
template <bool long_lines>
TERRACAST_LANE_FN Course course_to(const Scene& scene, Cells target) {
    GridPoint eye{in_every_lane(scene.observer), {scene.observer_cols, scene.observer_rows}};
    if (scene.period > 0) {
        const Float twice_east = 2.0F * (GridPoint{target} - eye).col;
        const auto period = static_cast<float>(scene.period);
        eye.cell.col = eye.cell.col + select(twice_east > period, scene.period,
                                             select(twice_east < -period, -scene.period, Int{0}));
    }
    const Offsets chord = GridPoint{target} - eye;
    const Bearing straight = bearing_along(scene, chord);
    const Bend& bend = scene.bend;
    const Mask is_bent = straight.distance_squared > bend.straight_metres * bend.straight_metres;
    if (!any(is_bent)) return {eye, {{chord, chord, chord}, is_bent, is_bent}, straight};

    const Curve curve = Bends::in_every_lane(bend).curve_to(chord);
    float longest = infinity;
    if constexpr (long_lines) longest = bend.longest_metres;
    const Mask is_long = is_bent && straight.distance_squared > longest * longest;
    Bearing bearing = bearing_along(scene, select(is_bent, curve.velocity_at_start(), chord));
    if (long_lines && any(is_long)) {
        const EastNorth way = true_way_between(scene.projection, eye, {target},
                                               {-scene.longitude.sin, scene.longitude.cos, 0.0F});
        bearing = {select(is_long, way.east, bearing.east),
                   select(is_long, way.north, bearing.north),
                   select(is_long, dot(way, way), bearing.distance_squared)};
    }
    return {eye, {curve, is_bent, is_long}, bearing};
}

TERRACAST_LANE_FN Float drop_at(const Scene& scene, const Bearing& bearing) {
    return scene.drop_per_square_metre * bearing.distance_squared;
}

/// Positive where the angle of (sin_side, cos_side) lies up to 180 degrees beyond `limit`.
TERRACAST_LANE_FN Float beyond(GridDirection limit, Float sin_side, Float cos_side) {
    return sin_side * limit.cos - cos_side * limit.sin;
}

/// True if a target at the height `ground` is not nodata and lies within the view limits.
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
