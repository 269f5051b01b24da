// A target's horizon in one direction: on its own DEM, on the far terrain, and beyond both.
#if defined(TERRACAST_RAYS_HORIZON_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_RAYS_HORIZON_INL
#undef TERRACAST_RAYS_HORIZON_INL
#else
#define TERRACAST_RAYS_HORIZON_INL
#endif

#include "kernels/rays/horizon_angle-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Returns the target's eye as a point of the far terrain's grid, if the scene has any.
TERRACAST_LANE_FN Target in_far_terrain(const RayScene& scene, const Target& target) {
    if (scene.far == nullptr) return target;
    const RaySetup& setup = scene.setup;
    const Nodes nodes(setup.sites, nearest_in(setup.targets, target.cell), target.offset);
    constexpr std::size_t member = offsetof(SiteNode, in_far_terrain);
    // Clamping replaces the NaN of a place off the globe.
    const Offsets place{clamped(nodes.value(member), -1, 1e9F),
                        clamped(nodes.value(member + sizeof(float)), -1, 1e9F)};
    const Offsets centre{floor(place.col + 0.5F), floor(place.row + 0.5F)};
    const Cells cell =
        nearest_in(scene.far->setup.targets, Cells{truncated(centre.col), truncated(centre.row)} -
                                                 in_every_lane(setup.far_origin));
    return {cell, place - centre, target.ground + setup.receiver_height,
            site_at(scene.far->setup.sites, cell, place - centre)};
}

struct FarHorizon {
    Float tangent;
    Float metres;
};

/// The HorizonAngle of the far terrain, which leaves out crossings within half a cell of the eye.
/// The eye's height is from the first DEM, so beside the seam it may lie just under the far
/// terrain's surface, and those crossings would be walls.
class DistantHorizonAngle : public HorizonAngle<Seek::angle_and_distance> {
public:
    TERRACAST_LANE_FN DistantHorizonAngle(const HorizonAngle& horizon, const Heading& heading)
        : HorizonAngle(horizon),
          least_share_(0.5F / (heading.steps_per_metre() * heading.metres())) {}

    TERRACAST_LANE_FN Mask visit(Crossing at) {
        at.weight = select(at.index * at.inverse_span >= least_share_, at.weight, nodata);
        return HorizonAngle::visit(at);
    }

private:
    Float least_share_;
};

TERRACAST_LANE_COLD_FN FarHorizon far_horizon(const RayScene& far, const Target& eye,
                                              EastNorth direction, Float floor, Mask wanted) {
    const Heading heading(far.setup, eye, direction, wanted);
    DistantHorizonAngle horizon(
        horizon_along<Seek::angle_and_distance>(far.setup, eye, heading, 0, floor), heading);
    heading.look_along(far, horizon, 1);
    return {horizon.tangent(), horizon.metres()};
}

/// Finds the target's horizon in a horizontal direction. `far` is from in_far_terrain(). `blocker`
/// is march()'s hint, carried from call to call.
template <Seek seek>
TERRACAST_LANE_FN HorizonAngle<seek> horizon_towards(const RayScene& scene, const Target& target,
                                                     const Target& far, EastNorth direction,
                                                     Float floor, Mask wanted, Int& blocker) {
    const RaySetup& setup = scene.setup;
    const Heading heading(setup, target, direction, wanted);
    HorizonAngle horizon =
        horizon_along<seek>(setup, target, heading, setup.receiver_height, floor);
    blocker = heading.look_along(scene, horizon, blocker);
    if (scene.far != nullptr && any(wanted && !horizon.settled())) {
        const FarHorizon beyond =
            far_horizon(*scene.far, far, direction, fmax(floor, horizon.tangent()),
                        wanted && !horizon.settled());
        horizon.include(beyond.tangent, beyond.metres);
    }
    return horizon;
}

/// Returns the height of the last ground along a ray, from a few samples that go back from its end.
/// Nodata if they find none.
TERRACAST_LANE_FN Float last_ground(const RaySetup& setup, const Target& target,
                                    EastNorth direction, Mask wanted) {
    const Window grid = setup.heights.window();
    const Offsets per_metre{dot(target.site.cols_per_metre, direction),
                            dot(target.site.rows_per_metre, direction)};
    const Cells to_edge{
        select(per_metre.col < 0.0F, target.cell.col, grid.cols - 1 - target.cell.col),
        select(per_metre.row < 0.0F, target.cell.row, grid.rows - 1 - target.cell.row)};
    const Float metres = fmin(fmin(setup.max_distance, to_float(to_edge.col) / abs(per_metre.col)),
                              to_float(to_edge.row) / abs(per_metre.row));
    constexpr int samples = 8;
    Float ground = nodata;
    TERRACAST_DO_NOT_UNROLL
    for (int sample = samples; sample > 0 && any(wanted && is_nodata(ground)); --sample) {
        const Offsets way = (metres * (static_cast<float>(sample) / samples)) * per_metre;
        const Cells step{truncated(floor(clamped(way.col, -1e7F, 1e7F) + 0.5F)),
                         truncated(floor(clamped(way.row, -1e7F, 1e7F) + 0.5F))};
        const Int index = index_in(setup.heights, nearest_in(grid, target.cell + step));
        ground = select(is_nodata(ground), gather(wanted, setup.heights.data, index), ground);
    }
    return ground;
}

/// Returns the tangent, 0 or less, of the horizon that the Earth itself makes. Beyond the ray's
/// end, the ground is taken to go on level, and no lower than the sea.
TERRACAST_LANE_FN Float dip_towards(const RayScene& scene, const Target& target, const Target& far,
                                    EastNorth direction, Mask wanted) {
    Float ground = nodata;
    if (scene.far != nullptr) ground = last_ground(scene.far->setup, far, direction, wanted);
    ground = select(is_known(ground), ground,
                    last_ground(scene.setup, target, direction, wanted && is_nodata(ground)));
    const Float above = target.ground + scene.setup.receiver_height -
                        fmax(0.0F, select(is_known(ground), ground, target.ground));
    return -sqrt(fmax(0.0F, 2 * scene.setup.curvature * above / target.site.earth_radius));
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
