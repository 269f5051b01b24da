// The shadow and sunlight kernels for the tasks of tasks.hpp, with one target per lane.
#if defined(TERRACAST_SOLAR_TASKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_SOLAR_TASKS_INL
#undef TERRACAST_SOLAR_TASKS_INL
#else
#define TERRACAST_SOLAR_TASKS_INL
#endif

#include "kernels/solar/sun_path-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

TERRACAST_LANE_FN void put_if_wanted(Strip strip, GridView<float> grid, Mask known, Float value) {
    if (grid) put(strip, grid, select(known, value, nodata));
}

TERRACAST_LANE_FN void evaluate(const ShadowTask& task, Strip strip) {
    const RaySetup& setup = task.scene.setup;
    const ShadowGrids& grids = task.grids;
    const Target target = target_at(setup, strip);
    const Mask known = is_known(target.ground);

    SeenSun sun = seen_towards(in_every_lane(task.job.fixed));
    if (task.job.air.density) {
        const LocalAir air = air_at(task.job.air, setup, target, strip);
        sun = seen_from(target.site, task.job.sun, air.density);
        put_if_wanted(strip, grids.air_height, known, air.height);
    }
    const Target far = in_far_terrain(task.scene, target);
    Int blocker = 1;
    put_if_wanted(strip, grids.lit, known,
                  select(is_lit(task.scene, target, far, sun, known, blocker), 1.0F, Float{0.0F}));
    put_if_wanted(strip, grids.azimuth, known, azimuth_of(sun.bearing.east, sun.bearing.north));
    put_if_wanted(strip, grids.elevation, known,
                  degrees_per_radian * elevation_of(sun.sine, sun.cosine));
    if (grids.incidence) {
        put_if_wanted(strip, grids.incidence, known,
                      incidence_on(normal_of(task.job.receiver, setup, target), sun));
    }
}

/// One target's LightSums.
struct Sums {
    Float incident = 0.0F;
    Float open = 0.0F;
    Float direct = 0.0F;
    Float sun_hours = 0.0F;

    TERRACAST_LANE_FN static Sums read(const LightGrids& grids, Strip strip) {
        if (!grids.direct) return {get(strip, grids.incident), get(strip, grids.open)};
        return {get(strip, grids.incident), get(strip, grids.open), get(strip, grids.direct),
                get(strip, grids.sun_hours)};
    }

    TERRACAST_LANE_FN void write(const LightGrids& grids, Strip strip, Mask wanted) const {
        put_if_wanted(strip, grids.incident, wanted, incident);
        put_if_wanted(strip, grids.open, wanted, open);
        put_if_wanted(strip, grids.direct, wanted, direct);
        put_if_wanted(strip, grids.sun_hours, wanted, sun_hours);
    }

    /// Adds one step's light. `incidence` is 0 in shadow, and `zenith_cosine` is 0 with the Sun
    /// below the level.
    TERRACAST_LANE_FN void add(const LightWeights& weights, const ClearLights& clear,
                               Float zenith_cosine, Float incidence, Float sky_view) {
        const Float beam = clear.direct_normal * weights.direct;
        const Float blue = clear.circumsolar + clear.isotropic;
        const Float global = blue + clear.direct_normal;
        const Float sky = zenith_cosine * mul_add(global, weights.cloud, blue * weights.diffuse);
        const Float near_sun =
            zenith_cosine *
            mul_add(global, weights.circumsolar_cloud, blue * weights.circumsolar_diffuse) *
            (clear.circumsolar / fmax(1e-30F, blue));
        const Float along_beam = beam + near_sun / fmax(least_zenith_cosine, zenith_cosine);
        incident = incident + mul_add(along_beam, incidence, (sky - near_sun) * sky_view);
        open = open + mul_add(beam, zenith_cosine, sky);
        direct = mul_add(beam, incidence, direct);
        sun_hours = select(incidence > 0.0F, sun_hours + weights.hours, sun_hours);
    }
};

/// One target, with all that decides its light apart from the Sun's place.
struct LocalReceiver {
    Target target;
    Target far;  ///< From in_far_terrain().
    Mask wanted;
    Directions normal;
    LocalAir air;
    Float albedo;
};

TERRACAST_LANE_FN LocalReceiver receiver_at(const RayScene& scene, const Receivers& receivers,
                                            Strip strip, Float sky_view) {
    const Target target = target_at(scene.setup, strip);
    return {target,
            in_far_terrain(scene, target),
            is_known(target.ground) && is_known(sky_view),
            normal_of(receivers.receiver, scene.setup, target),
            air_at(receivers.air, scene.setup, target, strip),
            receivers.albedos ? get(strip, receivers.albedos) : Float{receivers.albedo}};
}

TERRACAST_LANE_FN void evaluate(const StepsTask& task, Strip strip) {
    const Float sky_view = get(strip, task.receivers.sky_view);
    if (!any(is_known(sky_view))) return Sums{}.write(task.sums, strip, is_known(sky_view));
    const auto [target, far, wanted, normal, air, albedo] =
        receiver_at(task.scene, task.receivers, strip, sky_view);
    const LocalSky sky(task.sky, air, albedo);

    Sums sums{.incident = task.isotropic * sky_view, .open = task.isotropic};
    Int blocker = 1;
    TERRACAST_DO_NOT_UNROLL
    for (int index = 0; index < task.steps.cols; ++index) {
        const TimeStep& step = task.steps.data[index];
        const Mask by_day = wanted && dot(direction_of(step.sun), target.site.up) > lowest_sun;
        if (!any(by_day)) continue;
        const SeenSun sun = seen_from(target.site, step.sun, air.density);
        const Float incidence = incidence_on(normal, sun);
        const Mask lit = is_lit(task.scene, target, far, sun, by_day && incidence > 0.0F, blocker);
        if (!any(lit || sun.sine > 0.0F)) continue;
        sums.add(step.weights, sky.at(sun.sine), fmax(0.0F, sun.sine), select(lit, incidence, 0.0F),
                 sky_view);
    }
    if (!task.is_first) {
        const Sums before = Sums::read(task.sums, strip);
        sums = {before.incident + sums.incident, before.open + sums.open,
                before.direct + sums.direct, before.sun_hours + sums.sun_hours};
    }
    sums.write(task.sums, strip, wanted);
}

/// Each bin is added to the running sums in turn, so the size of a pass changes no bit.
TERRACAST_LANE_FN void evaluate(const BinsTask& task, Strip strip) {
    const Float sky_view = get(strip, task.receivers.sky_view);
    if (!any(is_known(sky_view))) return Sums{}.write(task.sums, strip, is_known(sky_view));
    const auto [target, far, wanted, normal, air, albedo] =
        receiver_at(task.scene, task.receivers, strip, sky_view);
    const LocalSunPath path(task, target, air, albedo);
    const EastNorth ahead = down_the_rows(target.site);

    Sums sums = task.is_first ? Sums{.incident = path.total(SunTables::isotropic) * sky_view,
                                     .open = path.total(SunTables::global)}
                              : Sums::read(task.sums, strip);
    Int blocker = 1;
    TERRACAST_DO_NOT_UNROLL
    for (int index = 0; index < task.bins.cols; ++index) {
        const SunBin bin = task.bins.data[index];
        const EastNorth direction{mul_add(ahead.east, bin.cosine, ahead.north * bin.sine),
                                  mul_add(ahead.north, bin.cosine, ahead.east * -bin.sine)};
        const Float facing = dot(normal.level, direction);
        Float floor = fmax(bin.lowest, plane_tangent(normal, facing));
        constexpr float upright = 1e3F;
        const Mask in_front = wanted && floor < upright;
        if (!any(in_front)) continue;
        if (const Mask is_low = in_front && floor < 0.0F; any(is_low)) {
            floor = fmax(
                floor,
                select(is_low, dip_towards(task.scene, target, far, direction, is_low), nodata));
        }
        const HorizonAngle horizon = horizon_towards<Seek::angle>(
            task.scene, target, far, direction, floor, in_front, blocker);
        const Between place = path.place_of(index, fmax(floor, horizon.tangent()));
        const Float weight = select(in_front, 1.0F, Float{0.0F});
        sums.incident =
            mul_add(weight, path.light_above(SunTables::with_circumsolar, place, facing, normal.up),
                    sums.incident);
        if (!task.sums.direct) continue;
        sums.direct = mul_add(weight, path.light_above(SunTables::direct, place, facing, normal.up),
                              sums.direct);
        sums.sun_hours = mul_add(weight, path.hours_above(place), sums.sun_hours);
    }
    sums.write(task.sums, strip, wanted);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
