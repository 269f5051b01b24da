// A slow flow at a step in its bed, as at a weir. The cut of the depths alone would pass the
// discharge of a dam break there, which is 46% less than the critical one.
#if defined(TERRACAST_MOMENTUM_OVERFLOW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_OVERFLOW_INL
#undef TERRACAST_MOMENTUM_OVERFLOW_INL
#else
#define TERRACAST_MOMENTUM_OVERFLOW_INL
#endif

#include "kernels/core/lanes-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES::momentum {

/// The two sides of a step. Velocities are positive from the lower side to the upper.
struct AtStep {
    Float column;   ///< The depth on the lower side
    Float passing;  ///< Its part above the step
    Float towards;
    Float upper_depth;
    Float upper_velocity;
};

/// What the lower side brings to the step's edge.
struct Overflow {
    Float depth;
    Float towards;
    Float reaction;  ///< The flux of momentum that the step takes, beyond the pressure at rest
};

/// Returns the discharge with which the passing part alone sends the upper side the same wave as
/// the whole column does. With the column's own discharge, waves in a trench would grow.
TERRACAST_LANE_FN Float discharge_at(const AtStep& step, Float pull) {
    const Float own = step.column * step.towards;
    // The flow keeps its energy on its way up, and has Borda and Carnot's loss on its way down.
    const Float gain = step.upper_velocity - step.towards;
    const Float needed =
        gain * select(step.towards > 0.0F, mul_add(0.5F, gain, step.towards), step.towards);
    const Float spare_head = step.passing - step.upper_depth - needed / pull;
    const Float ratio = sqrt(step.passing / step.column);
    const Float change = mul_add(sqrt(pull * step.passing), spare_head,
                                 mul_add(step.upper_depth, step.upper_velocity, -own));
    return mul_add((1.0F - ratio) / (1.0F + ratio), change, own);
}

/// The flow keeps its discharge over the step, up to the critical one.
TERRACAST_LANE_FN Overflow overflow_of(const AtStep& step, Float pull) {
    const Float discharge = discharge_at(step, pull);
    const Mask climbs = discharge > 0.0F;
    const Float energy = step.passing + step.towards * step.towards / (2.0F * pull);
    const Float critical_depth = select(climbs, energy * (2.0F / 3), step.passing);
    const Float critical = critical_depth * sqrt(pull * critical_depth);
    const Float share = min(abs(discharge) / critical, 1.0F);
    // Bernoulli's equation gives the depth as 1/3 + 2/3 cos(2/3 asin(share)) of the energy. This
    // polynomial is within 3e-5 of that.
    const Float t = 1.0F - sqrt(mul_add(-share, share, 1.0F));
    const Float drop =
        t * mul_add(t, mul_add(t, mul_add(t, 0.0061F, 0.00233F), 0.028607F), 8.0F / 27);
    const Float depth = select(climbs, mul_add(-drop, energy, energy), step.passing);
    const Float passed = select(climbs, share, -share) * critical;
    const Float velocity = passed / depth;
    return {depth, velocity, select(climbs, passed * (velocity - step.towards), 0.0F)};
}

}  // namespace terracast::kernels::TERRACAST_LANES::momentum
TERRACAST_AFTER_LANES();
#endif
