// The shadow and sunlight kernels for the tasks of tasks.hpp, with one target per lane.
#if defined(TERRACAST_SOLAR_TASKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_SOLAR_TASKS_INL
#undef TERRACAST_SOLAR_TASKS_INL
#else
#define TERRACAST_SOLAR_TASKS_INL
#endif

#include "kernels/solar/clear_sky-inl.hpp"
#include "kernels/solar/tasks.hpp"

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
    Int blocker = 1;
    put_if_wanted(strip, grids.lit, known,
                  select(is_lit(task.scene, target, sun, known, blocker), 1.0F, Float{0.0F}));
    put_if_wanted(strip, grids.azimuth, known, azimuth_of(sun.bearing.east, sun.bearing.north));
    put_if_wanted(strip, grids.elevation, known,
                  degrees_per_radian * elevation_of(sun.sine, sun.cosine));
    if (grids.incidence) {
        put_if_wanted(strip, grids.incidence, known,
                      incidence_on(normal_of(task.job.receiver, setup, target), sun));
    }
}

/// Sums of light over one pass, before the sky view factor and the albedo are applied.
struct Gathered {
    Float direct = 0.0F;       ///< Direct light on the receiver.
    Float circumsolar = 0.0F;  ///< Circumsolar light on the receiver.
    Float isotropic = 0.0F;    ///< Isotropic diffuse light on open level ground.
    Float global = 0.0F;       ///< All light on open level ground.
    Float sun_hours = 0.0F;

    /// Adds one moment's light. `incidence` is 0 in shadow, and `zenith_cosine` is 0 at night.
    TERRACAST_LANE_FN void add(const TimeStep& time_step, const ClearLights& clear,
                               Float zenith_cosine, Float incidence) {
        const Float beam = clear.direct_normal * time_step.direct;
        const Float blue = clear.circumsolar + clear.isotropic;
        const Float sky = zenith_cosine * mul_add(blue + clear.direct_normal, time_step.cloud,
                                                  blue * time_step.diffuse);
        const Float near_sun =
            sky * time_step.circumsolar_scale * (clear.circumsolar / fmax(1e-30F, blue));
        direct = mul_add(beam, incidence, direct);
        circumsolar =
            mul_add(near_sun, incidence / fmax(least_zenith_cosine, zenith_cosine), circumsolar);
        isotropic = isotropic + (sky - near_sun);
        global = global + mul_add(beam, zenith_cosine, sky);
        sun_hours = select(incidence > 0.0F, sun_hours + time_step.hours, sun_hours);
    }
};

TERRACAST_LANE_FN void add_pass(const LightTask& task, Strip strip, GridView<float> grid,
                                Mask wanted, Float sum) {
    if (grid) put_if_wanted(strip, grid, wanted, task.is_first ? sum : sum + get(strip, grid));
}

TERRACAST_LANE_FN void evaluate(const LightTask& task, Strip strip) {
    const RaySetup& setup = task.scene.setup;
    const LightJob& job = task.job;
    const Target target = target_at(setup, strip);
    const Float sky_view = get(strip, job.sky_view);
    const Mask wanted = is_known(target.ground) && is_known(sky_view);
    const Float albedo = job.albedos ? get(strip, job.albedos) : Float{job.albedo};
    const Directions normal = normal_of(job.receiver, setup, target);
    const LocalAir air = air_at(job.air, setup, target, strip);
    const LocalSky sky(task.sky, air, albedo);

    Gathered light{.isotropic = task.isotropic_light, .global = task.isotropic_light};
    Int blocker = 1;
    TERRACAST_DO_NOT_UNROLL
    for (int index = 0; index < task.count && any(wanted); ++index) {
        const TimeStep& time_step = task.time_steps[index];
        const SeenSun sun = seen_from(target.site, time_step.sun, air.density);
        const Float incidence = incidence_on(normal, sun);
        const Mask lit = is_lit(task.scene, target, sun, wanted && incidence > 0.0F, blocker);
        light.add(time_step, sky.at(sun.sine), fmax(0.0F, sun.sine), select(lit, incidence, 0.0F));
    }

    const Float diffuse = mul_add(light.isotropic, sky_view, light.circumsolar);
    const Float reflected = albedo * light.global * (1.0F - sky_view);
    add_pass(task, strip, task.grids.global, wanted, light.direct + diffuse + reflected);
    add_pass(task, strip, task.grids.direct, wanted, light.direct);
    add_pass(task, strip, task.grids.diffuse, wanted, diffuse);
    add_pass(task, strip, task.grids.reflected, wanted, reflected);
    add_pass(task, strip, task.grids.sun_hours, wanted, light.sun_hours);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
