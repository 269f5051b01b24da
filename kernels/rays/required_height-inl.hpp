// How far the end of a sight line must be lifted off the ground for the line to clear the terrain.
//
// With heights counted from the ground under the eye, h the eye's height and c the drop of the
// Earth's surface over the whole line, the line that grazes ground g at the share t of the way
// arrives at the height
//
//     (g - h (1 - t)) / t + c (1 - t).
//
// No term is large unless the result is, so single precision holds both for a blocker next to the
// eye and for an eye in orbit.
#if defined(TERRACAST_REQUIRED_HEIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_REQUIRED_HEIGHT_INL
#undef TERRACAST_REQUIRED_HEIGHT_INL
#else
#define TERRACAST_REQUIRED_HEIGHT_INL
#endif

#include "kernels/rays/stretch-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// A tolerance of a few float roundings. A line that is blocked by no more than this fraction of
/// its rise only grazes the ground, and counts as clear.
inline constexpr float grazing = 0x1p-21F;

/// A RayVisitor for march() that finds the height at which the line's end becomes visible. All
/// lengths are metres, and `drop` must not be negative.
class RequiredHeight {
public:
    TERRACAST_LANE_FN RequiredHeight(Float eye_ground, Float eye_height, Float end_ground,
                                     Float drop)
        : datum_(eye_ground),
          eye_(eye_height),
          drop_(drop),
          end_(mul_add(abs(end_ground - eye_ground), grazing, end_ground - eye_ground)),
          arrival_(end_) {}

    /// Tests only whether the required height exceeds `limit`, so that the march ends at the first
    /// blocker. metres() is then on the correct side of the limit, but is not exact.
    TERRACAST_LANE_FN void compare_only(float limit) {
        limit_ = limit;
        arrival_ = fmax(end_, end_ + limit - grazing * (abs(end_) + limit));
    }

    /// Ends the march once the required height exceeds `limit`. Up to the limit,
    /// metres() stays exact.
    TERRACAST_LANE_FN void give_up_above(Float limit) { limit_ = limit; }

    TERRACAST_LANE_FN Float metres() const { return arrival_ - end_; }

    TERRACAST_LANE_FN Mask visit(const Crossing& at) {
        const Float to_go = at.span - at.index;
        const Float above_eye_line = mul_add(
            at.base - datum_, at.span, mul_add(at.weight, at.beside - at.base, -eye_ * to_go));
        const Float arrival =
            mul_add(above_eye_line, reciprocal(at.index), drop_ * at.inverse_span * to_go);
        const Mask higher = arrival > arrival_;
        arrival_ = select(higher, arrival, arrival_);
        return higher;
    }

    /// Returns the height that ground must exceed to raise the line. Over the curved Earth the line
    /// is the convex parabola h + t (slope + c t), so its tangent at `middle` is a lower bound.
    TERRACAST_LANE_FN Ceiling ceiling(Float middle, Float /*half_length*/) const {
        const Float rounding = 4 * grazing * (abs(arrival_) + eye_ + drop_);
        const Float chord = mul_add(drop_, middle, arrival_ - eye_ - drop_);
        const Float tangent = mul_add(drop_, middle, chord);
        const Float line = mul_add(chord, middle, eye_ - rounding);
        return Ceiling::above(datum_, line, tangent);
    }

    TERRACAST_LANE_FN Mask settled() const { return metres() > limit_; }

private:
    Float datum_;
    Float eye_;
    Float drop_;
    Float end_;      ///< The ground at the line's end.
    Float arrival_;  ///< The end height of the lowest line that clears all the ground so far.
    Float limit_ = infinity;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
