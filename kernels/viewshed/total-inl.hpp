// The area that is seen along a cell's rays.
#if defined(TERRACAST_VIEWSHED_TOTAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_VIEWSHED_TOTAL_INL
#undef TERRACAST_VIEWSHED_TOTAL_INL
#else
#define TERRACAST_VIEWSHED_TOTAL_INL
#endif

#include <numbers>

#include "kernels/common/lift-inl.hpp"
#include "kernels/common/skyline-inl.hpp"
#include "kernels/viewshed/tasks.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// A Sight for look_along(), which must meet the steps in their order.
class SeenRings {
public:
    TERRACAST_LANE_FN SeenRings(const Skyline<Seek::angle>& skyline, float sample_height)
        : skyline_(skyline), horizon_(skyline.rise()), sample_height_(sample_height) {}

    /// In square steps for each radian. The ring of step k reaches from k - 1/2 to k + 1/2, and so
    /// has the area k. The eye's own cell reaches to 1/2.
    TERRACAST_LANE_FN Float area() const { return area_; }

    TERRACAST_LANE_FN Mask meet(const Crossing& at) {
        constexpr auto run = static_cast<float>(heading_run);
        const Float rise =
            mul_add(sample_height_ * run, reciprocal(at.index), skyline_.rise_to(at));
        const Mask is_sample = at.span >= run;
        // A march may meet a step twice.
        const Mask seen =
            is_sample && at.index > last_seen_ && mul_add(abs(rise), grazing, rise) >= horizon_;
        last_seen_ = select(seen, at.index, last_seen_);
        area_ = select(seen, area_ + at.index, area_);
        const Mask higher = skyline_.meet(at);
        horizon_ = select(is_sample, skyline_.rise(), horizon_);
        return higher;
    }

    TERRACAST_LANE_FN Mask may_rise(Float top, Float middle, Float half_length) const {
        constexpr float for_a_grazing_line = 0.01F;
        return skyline_.may_rise(top + (sample_height_ + for_a_grazing_line), middle, half_length);
    }

    TERRACAST_LANE_FN Mask settled() const { return skyline_.settled(); }

private:
    Skyline<Seek::angle> skyline_;
    /// As of the step before. A line to a cell's centre has no crossing within its last step, so
    /// none there may hide a sample.
    Float horizon_;
    Float last_seen_ = 0.0F;
    Float area_ = 0.125F;
    float sample_height_;
};

/// A ray ends at the grid's last line of centres, but those cells reach half a cell farther.
TERRACAST_LANE_FN void follow_edge(GridView<const float> heights, const Heading& heading,
                                   SeenRings& rings) {
    constexpr auto run = static_cast<float>(heading_run);
    const Ray& ray = heading.ray;
    const Float exit = (to_float(ray.last_offset) + 0.5F) * run / to_float(ray.rise);
    const Int last = min(heading.room_along, truncated(lowered(heading.steps_in_range, exit)));
    for (Int step = ray.last_step + 1; any(step <= last); step = step + 1) {
        const Float ground =
            gather(step <= last, heights.data,
                   index_in(heights, cell_at(ray, min(step, last), ray.last_offset)));
        rings.meet({ground, ground, 0.0F, to_float(step), run, 1 / run});
    }
}

TERRACAST_LANE_FN void answer(const TotalViewshedTask& task, Strip strip) {
    const Land& land = task.outlook.land;
    const Target target = target_at(land, strip);
    const Mask known = is_known(target.ground);
    Float square_metres = 0.0F;
    TERRACAST_DO_NOT_UNROLL
    for (int ray = 0; ray < task.fan.count && any(known); ++ray) {
        const Heading heading =
            heading_towards(land, target, in_every_lane(task.fan.directions[ray]).level, known);
        SeenRings rings(
            skyline_along<Seek::angle>(land, target, heading, task.job.eye_height, no_ground),
            task.job.sample_height);
        look_along(task.outlook.terrain, heading, rings, 1);
        follow_edge(task.outlook.terrain.heights, heading, rings);
        square_metres =
            square_metres + rings.area() / (heading.steps_per_metre * heading.steps_per_metre);
    }
    const float to_km2 =
        2e-6F * std::numbers::pi_v<float> / static_cast<float>(task.job.directions);
    put(strip, task.areas,
        select(known, mul_add(square_metres, to_km2, get(strip, task.areas)), nodata));
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
