// A line that is straight on the grid.
//
// Whole cells are counted in integers, and only what is left of a cell in floats. So the line keeps
// its place to 1e-6 of a cell however long it is, and one between two centres passes through a
// third exactly when the true line does.
#if defined(TERRACAST_STRAIGHT_LINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_STRAIGHT_LINE_INL
#undef TERRACAST_STRAIGHT_LINE_INL
#else
#define TERRACAST_STRAIGHT_LINE_INL
#endif

#include "kernels/rays/max_pyramid.hpp"
#include "kernels/rays/stretch-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// A point on the grid: a cell, and an offset of up to half a column and row from its centre.
struct GridPoint {
    Cells cell;
    Offsets offset{0.0F, 0.0F};
};

TERRACAST_LANE_FN Offsets operator-(const GridPoint& to, const GridPoint& from) {
    return to_float(to.cell - from.cell) + (to.offset - from.offset);
}

/// Crossings within this many steps of a line's end are the end itself.
inline constexpr float end_slack = 1e-3F;

/// A straight Line for march(). It steps between the rows or columns of cell centres along
/// its major axis.
class StraightLine {
public:
    static constexpr int steps_to_walk = stretch_steps(0);

    /// Makes the line strictly between two points. It is empty in lanes that are not `wanted`.
    TERRACAST_LANE_FN StraightLine(const GridPoint& from, const GridPoint& to, Mask wanted)
        : StraightLine(Frame::of(to - from), from, to) {
        end_ = select(wanted, eye_along_ + mul_add(run_, 1 - 0x1p-23F, -end_slack), 0.0F);
    }

    /// Makes a ray of `steps` steps towards the offset `aim`, which it need not reach.
    TERRACAST_LANE_FN StraightLine(Frame frame, const GridPoint& from, Cells aim, Float steps)
        : StraightLine(frame, from, {from.cell + aim, from.offset}) {
        end_ = select(steps > 0.0F, eye_along_ + steps, 0.0F);
    }

    TERRACAST_LANE_FN Float end() const { return end_; }
    TERRACAST_LANE_FN Float share_per_step() const { return inverse_run_; }
    TERRACAST_LANE_FN Float share_at(float step) const {
        return (step - eye_along_) * inverse_run_;
    }
    TERRACAST_LANE_FN Offsets position_at(Float step) const {
        return mul_add(step, per_step_, at_step_0_);
    }

    TERRACAST_LANE_FN Stretch stretch_from(Int first_step) const {
        const Float step = to_float(first_step);
        const Float travelled = step - eye_along_;
        const Int across = truncated(mul_add(travelled, slope_, eye_across_));
        // The difference is small even where its terms wrap.
        const Int whole = wrapping_difference(wrapping_product(first_step, whole_rise_),
                                              wrapping_product(across, whole_run_));
        const Float rest =
            mul_add(step, rise_rest_, mul_add(to_float(across), -run_rest_, remainder_at_0_));
        return {.frame = frame_,
                .corner = origin_ + frame_.cells(first_step, across),
                .major = {travelled, run_, inverse_run_},
                .minor = {to_float(across) - eye_across_, rise_, inverse_rise_},
                .slope = slope_,
                .remainder = to_float(whole) + rest,
                .from = end_slack - travelled,
                .to = end_ - step};
    }

private:
    /// Step 0 is the last line of centres that is not ahead of the start.
    TERRACAST_LANE_FN static Int step_0_of(Frame frame, const GridPoint& from) {
        return select(frame.along(from.offset) < -end_slack, Int{-1}, Int{0});
    }

    TERRACAST_LANE_FN StraightLine(Frame frame, const GridPoint& from, const GridPoint& to)
        : frame_(frame),
          origin_(from.cell + frame.cells(step_0_of(frame, from), 0)),
          eye_along_(frame.along(from.offset) - to_float(step_0_of(frame, from))),
          eye_across_(frame.across(from.offset)),
          whole_run_(frame.along(to.cell - origin_)),
          whole_rise_(frame.across(to.cell - origin_)),
          run_rest_(frame.along(to.offset) - eye_along_),
          rise_rest_(frame.across(to.offset) - eye_across_),
          run_(fmax(end_slack, to_float(whole_run_) + run_rest_)),
          rise_(to_float(whole_rise_) + rise_rest_),
          inverse_run_(reciprocal(run_)),
          inverse_rise_(reciprocal(rise_)),
          slope_(fmin(1.0F, rise_ / run_)),
          remainder_at_0_(mul_add(eye_across_, run_, -eye_along_ * rise_)),
          per_step_(frame.offsets(1.0F, slope_)),
          at_step_0_(to_float(origin_) + frame.offsets(0.0F, remainder_at_0_ * inverse_run_)) {}

    Frame frame_;
    Cells origin_;
    Float eye_along_;  ///< Where the line starts, in cells from the origin.
    Float eye_across_;
    Int whole_run_;
    Int whole_rise_;
    Float run_rest_;
    Float rise_rest_;
    Float run_;
    Float rise_;
    Float inverse_run_;
    Float inverse_rise_;
    Float slope_;
    Float remainder_at_0_;
    Offsets per_step_;
    Offsets at_step_0_;
    Float end_ = 0.0F;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
