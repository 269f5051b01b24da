// The area that is seen along a cell's rays.
#if defined(TERRACAST_VIEWSHED_TOTAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_VIEWSHED_TOTAL_INL
#undef TERRACAST_VIEWSHED_TOTAL_INL
#else
#define TERRACAST_VIEWSHED_TOTAL_INL
#endif

#include <numbers>

#include "kernels/rays/horizon_angle-inl.hpp"
#include "kernels/rays/required_height-inl.hpp"
#include "kernels/visibility/tasks.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// A RayVisitor for march() that sums the ring sectors seen along a ray. It must visit the
/// steps in order.
class SeenRings {
public:
    /// `step` is one step as a share of the ray. The eye's own cell counts as seen, out to
    /// half a step.
    TERRACAST_LANE_FN SeenRings(const HorizonAngle<Seek::angle>& horizon_angle, float sample_height,
                                Float step)
        : angle_(horizon_angle),
          horizon_(horizon_angle.rise()),
          area_(0.125F * step * step),
          sample_height_(sample_height) {}

    /// The area seen per radian, with the ray's length as 1. A sample's ring reaches half a
    /// step each way.
    TERRACAST_LANE_FN Float area() const { return area_; }

    TERRACAST_LANE_FN Mask visit(const Crossing& at) {
        if (at.kind == Crossing::Kind::major) return visit_sample(at);
        if (at.kind == Crossing::Kind::diagonal) horizon_ = fmax(horizon_, angle_.rise_to(at));
        return angle_.visit(at);
    }

    TERRACAST_LANE_FN Ceiling ceiling(Float middle, Float half_length) const {
        constexpr float for_a_grazing_line = 0.01F;
        const Ceiling own = angle_.ceiling(middle, half_length);
        return {own.height - (sample_height_ + for_a_grazing_line), own.slope};
    }

    TERRACAST_LANE_FN Mask settled() const { return angle_.settled(); }

private:
    /// Adds a sample's ring if it is seen. Cells reach half a cell beyond their centres, so beside
    /// nodata or the grid's edge a sample has the height of the cell that it lies in.
    TERRACAST_LANE_FN Mask visit_sample(Crossing at) {
        const Mask has_both = is_known(at.base + at.beside);
        const Float own = select(at.weight + at.weight > at.span, at.beside, at.base);
        at.base = select(has_both, at.base, own);
        at.beside = select(has_both, at.beside, own);

        const Float rise =
            mul_add(sample_height_ * at.span, reciprocal(at.index), angle_.rise_to(at));
        const Float share = at.index * at.inverse_span;
        // A march may meet a step twice.
        const Mask seen = share > next_sample_ && mul_add(abs(rise), grazing, rise) >= horizon_;
        next_sample_ = select(seen, mul_add(0.5F, at.inverse_span, share), next_sample_);
        area_ = select(seen, mul_add(share, at.inverse_span, area_), area_);
        const Mask higher = angle_.visit(at);
        horizon_ = angle_.rise();
        return higher;
    }

    HorizonAngle<Seek::angle> angle_;
    /// The horizon as of the previous step, and any diagonal crossing since. A line to a cell's
    /// centre crosses no row or column within its last step, so none there may hide a sample.
    Float horizon_;
    Float next_sample_ = 0.0F;
    Float area_;
    float sample_height_;
};

TERRACAST_LANE_FN void evaluate(const TotalViewshedTask& task, Strip strip) {
    const RaySetup& setup = task.scene.setup;
    const Target target = target_at(setup, strip);
    const Mask known = is_known(target.ground);
    Float square_metres = 0.0F;
    TERRACAST_DO_NOT_UNROLL
    for (int ray = 0; ray < task.fan.count && any(known); ++ray) {
        const Heading heading(setup, target, in_every_lane(task.fan.directions[ray]).level, known);
        SeenRings rings(
            horizon_along<Seek::angle>(setup, target, heading, task.job.eye_height, no_ground),
            task.job.sample_height, 1.0F / (heading.steps_per_metre() * heading.metres()));
        heading.look_along(task.scene, rings, 1);
        square_metres = mul_add(rings.area() * heading.metres(), heading.metres(), square_metres);
    }
    const float to_km2 =
        2e-6F * std::numbers::pi_v<float> / static_cast<float>(task.job.directions);
    put(strip, task.areas,
        select(known, mul_add(square_metres, to_km2, get(strip, task.areas)), nodata));
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
