// R3's answer for one target in each lane.
#if defined(TERRACAST_VIEWSHED_R3_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_VIEWSHED_R3_INL
#undef TERRACAST_VIEWSHED_R3_INL
#else
#define TERRACAST_VIEWSHED_R3_INL
#endif

#include "kernels/common/sight_line-inl.hpp"
#include "kernels/viewshed/passes.hpp"
#include "kernels/viewshed/target-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Metres, or nodata for a target that is out of view. `cell` counts from the corner of the
/// scene's targets, and may lie past their right edge. `blocker` is carried from call to call.
/// A height above `enough` may be left too low, but stays above it.
template <Question question>
TERRACAST_LANE_FN Float exact_height(const Scene& scene, const Terrain& terrain, Cells cell,
                                     Int& blocker, Float enough = infinity) {
    const Cells observer = in_every_lane(scene.observer);
    const Cells target{min(cell.col, Int{scene.targets.cols - 1}) + scene.targets.col,
                       cell.row + scene.targets.row};
    const Float ground =
        gather(cell.col < scene.targets.cols, scene.ground.data, index_in(scene.ground, target));
    const Bearing bearing = bearing_of(scene, target - observer);
    const Mask wanted = in_view(scene, bearing, ground);
    if (!any(wanted)) return nodata;

    constexpr bool from_target = question == Question::source_height;
    const Float drop = drop_at(scene, bearing);
    const Ray ray =
        from_target ? ray_between(target, observer, wanted) : ray_between(observer, target, wanted);
    Lift lift = from_target ? Lift(ground, scene.target_height, scene.observer_ground, drop)
                            : Lift(scene.observer_ground, scene.eye_height, ground, drop);
    lift.give_up_above(enough);
    if constexpr (question == Question::verdict) lift.compare_only(seen_up_to(scene));

    blocker = march(terrain, ray, lift, blocker);
    return select(wanted, lift.metres(), nodata);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
