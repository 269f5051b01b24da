// The friction of Coulomb, Voellmy and Manning.
#if defined(TERRACAST_MOMENTUM_FRICTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_FRICTION_INL
#undef TERRACAST_MOMENTUM_FRICTION_INL
#else
#define TERRACAST_MOMENTUM_FRICTION_INL
#endif

#include "kernels/flow/momentum/cells-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES::momentum {

TERRACAST_LANE_FN Float own_or(Float own, float usual) {
    return select(is_nodata(own), usual, own);
}

/// x^(-4/3), by Newton's method for x^(-1/3) from a guess that divides the exponent by 3.
TERRACAST_LANE_FN Float power_for_manning(Float x) {
    Float root = from_bits(Int{0x54a2fa8c} - truncated(to_float(to_bits(x)) * (1.0F / 3)));
    for (int round = 0; round < 3; ++round) {
        root = root * mul_add(x * root * (-1.0F / 3), root * root, 4.0F / 3);
    }
    return root * root * (root * root);
}

struct Motion {
    Float u;
    Float v;
    Float speed;
};

TERRACAST_LANE_FN Float along_the_bed(const Cells& cells, Float x, Float y) {
    const Float z = mul_add(x, cells.ground(M::slope_x), y * cells.ground(M::slope_y));
    return sqrt(mul_add(x, x, mul_add(y, y, z * z)));
}

/// Applies friction to the velocity (x, y) dt, implicitly, so that it never turns the flow around.
/// It compares accelerations: whether a cell stays at rest must not depend on dt, or a sleeping
/// tile could disagree with its neighbour.
TERRACAST_LANE_FN Motion slowed(const Step& step, const Cells& cells, Float x, Float y, float dt,
                                Mask is_wet, Float depth, Float weight) {
    const Float cosine = cells.ground(M::cosine);
    const Float free = along_the_bed(cells, x, y);
    const Float left = free - own_or(cells.ground(M::own_mu), step.mu) * cosine * weight;
    const Float thickness = cosine * max(depth, M::dry);
    const Float drag = own_or(cells.ground(M::own_drag), step.drag) *
                       (step.is_manning ? power_for_manning(thickness) : reciprocal(thickness));
    const Float divisor = free * (1.0F + sqrt(mul_add(drag * left, 4 * dt * dt, 1.0F)));
    // The least acceleration keeps velocities clear of denormal numbers.
    const Mask moves = left > 1e-9F && is_wet;
    const Float share = select(moves, left * (2 * dt) / divisor, 0.0F);
    return {x * share, y * share, free * share};
}

}  // namespace terracast::kernels::TERRACAST_LANES::momentum
TERRACAST_AFTER_LANES();
#endif
