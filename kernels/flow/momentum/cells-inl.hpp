// The names that the formulas of a flow with momentum share.
#if defined(TERRACAST_MOMENTUM_CELLS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_CELLS_INL
#undef TERRACAST_MOMENTUM_CELLS_INL
#else
#define TERRACAST_MOMENTUM_CELLS_INL
#endif

#include "kernels/flow/momentum.hpp"
#include "kernels/stencil/patch-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES::momentum {

using M = Momentum;
using Step = Momentum::Step;
using Cells = Patch<float>;

/// The offset to the next cell along an axis, and that axis's first plane.
template <int axis>
inline constexpr int ahead = axis == 0 ? next_col : next_row;
template <int axis>
inline constexpr int along = axis == 0 ? M::along_x : M::along_y;

/// In m/s. A lake has less from rounding, which must neither drain it at an open edge nor count as
/// momentum.
inline constexpr float least_speed = 1e-3F;

TERRACAST_LANE_FN Float minmod(Float a, Float b) { return max(min(a, b), min(max(a, b), 0.0F)); }

/// From the cell before to a cell, and from that to the next.
struct Differences {
    Float to;
    Float from;
};

struct Rises {
    Differences bed;
    Differences surface;
};

template <int axis>
TERRACAST_LANE_FN Rises rises_at(const Cells& cells) {
    constexpr int next = ahead<axis>;
    const Float depth = cells.get(M::depth);
    const Differences bed{cells.ground(M::bed) - cells.ground(M::bed, -next),
                          cells.ground(M::bed, next) - cells.ground(M::bed)};
    return {bed,
            {bed.to + (depth - cells.get(M::depth, -next)),
             bed.from + (cells.get(M::depth, next) - depth)}};
}

/// Across a cell, along one axis.
struct Changes {
    Float depth;
    Float surface;
    Float u;
    Float v;
};

/// The state on one side of a face.
struct Side {
    Float depth;
    Float across;  ///< The velocity through the face
    Float sideways;
    Float bed;  ///< Above that of the cell's centre
};

template <int axis>
TERRACAST_LANE_FN Side side_of(const Cells& cells, int offset, float half) {
    const auto at_face = [&](int value, int change) {
        return mul_add(half, cells.get(along<axis> + change, offset), cells.get(value, offset));
    };
    return {max(at_face(M::half_depth, M::change_depth), 0.0F),
            at_face(M::half_u + axis, M::change_u + axis),
            at_face(M::half_v - axis, M::change_v - axis),
            half * (cells.get(along<axis> + M::change_surface, offset) -
                    cells.get(along<axis> + M::change_depth, offset))};
}

/// Through a face, in a second. Momentum::Axis says what they are.
struct Fluxes {
    Float mass;
    Float on_first;
    Float on_second;
    Float sideways;
};

}  // namespace terracast::kernels::TERRACAST_LANES::momentum
TERRACAST_AFTER_LANES();
#endif
