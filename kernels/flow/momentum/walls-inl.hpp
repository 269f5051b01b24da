// A flow along the smooth face of a barrier, which kernels/flow/walls.hpp describes.
#if defined(TERRACAST_MOMENTUM_WALLS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_WALLS_INL
#undef TERRACAST_MOMENTUM_WALLS_INL
#else
#define TERRACAST_MOMENTUM_WALLS_INL
#endif

#include "kernels/flow/momentum/cells-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES::momentum {

TERRACAST_LANE_FN Mask is_barrier(const Cells& cells, int offset) {
    return is_nodata(cells.ground(M::wall_height, offset));
}

/// What a face's normal, which is as long as the face, gains when its ends are shifted.
struct Turn {
    Float across;
    Float sideways;

    TERRACAST_LANE_FN Float times(Side side) const {
        return mul_add(side.across, across, side.sideways * sideways);
    }
};

/// Takes the face after the cell at `offset`.
template <int axis>
TERRACAST_LANE_FN Turn turn_of(const Cells& cells, int offset = 0) {
    const auto spread = [&](int plane) {
        return cells.ground(plane, offset) - cells.ground(plane, offset - ahead<1 - axis>);
    };
    return {spread(M::shift_y - axis), -spread(M::shift_x + axis)};
}

/// The barrier that a cell has on one side along an axis, or zeros.
struct Wall {
    Turn normal;
    Float fall;  ///< Of the surface towards it, if the ground went on
};

template <int axis>
TERRACAST_LANE_FN Wall wall_of(const Cells& cells) {
    constexpr int next = ahead<axis>;
    const auto [rise, surface] = rises_at<axis>(cells);
    const Mask is_after = is_barrier(cells, next) && !is_barrier(cells, -next);
    const Mask is_before = is_barrier(cells, -next) && !is_barrier(cells, next);
    const auto either = [&](Float after, Float before) {
        return select(is_after, after, select(is_before, before, 0.0F));
    };
    const Turn after = turn_of<axis>(cells);
    const Turn before = turn_of<axis>(cells, -next);
    const Float length = cells.ground(M::height - axis);
    const Float fall =
        either(min(max(surface.to, rise.to), 0.0F), max(min(surface.from, rise.from), 0.0F));
    return {{either(length + after.across, -(length + before.across)),
             either(after.sideways, -before.sideways)},
            select(is_known(rise.to + rise.from), fall, 0.0F)};
}

/// The limiter leaves no slope down into a barrier, so a cell behind a step would lose a part of
/// its pull along the wall. It gets that back, as far as it is not then pulled into the wall.
TERRACAST_LANE_FN void slope_along_wall(const Cells& cells, Changes& x, Changes& y) {
    const Wall on_x = wall_of<0>(cells);
    const Wall on_y = wall_of<1>(cells);
    const auto rise_to_wall = [&](Float along_x, Float along_y) {
        return mul_add(
            along_x * cells.ground(M::per_width), on_x.normal.across + on_y.normal.sideways,
            along_y * cells.ground(M::per_height) * (on_y.normal.across + on_x.normal.sideways));
    };
    const Float fitting =
        rise_to_wall(x.surface, y.surface) / max(-rise_to_wall(on_x.fall, on_y.fall), 1e-12F);
    const Float share =
        select(cells.get(M::depth) < cells.ground(M::wall_height), clamped(fitting, 0, 1), 0.0F);
    x.surface = mul_add(share, on_x.fall, x.surface);
    y.surface = mul_add(share, on_y.fall, y.surface);
}

/// Returns the velocity with which the lower side of a face meets the step, along the shifted
/// face's normal. The step's pressure acts along the axis, so it must not exceed `towards`.
template <int axis>
TERRACAST_LANE_FN Float towards_wall(const Cells& cells, Side first, Side second,
                                     Mask first_is_lower, Float towards) {
    const Turn turn = turn_of<axis>(cells);
    const Float more = select(first_is_lower, turn.times(first), -turn.times(second));
    return select(is_barrier(cells, 0) || is_barrier(cells, ahead<axis>),
                  minmod(mul_add(more, cells.ground(M::per_height - axis), towards), towards),
                  towards);
}

/// Limits the flux of mass onto a barrier to the critical discharge over the true length of its
/// crest, which is less than that of the staircase, and to what runs along it.
template <int axis>
TERRACAST_LANE_FN Float within_critical(const Cells& cells, Float mass, Mask first_is_lower,
                                        Float passing, Float towards, Float pull) {
    constexpr int next = ahead<axis>;
    const Turn turn = turn_of<axis>(cells);
    const Float length = cells.ground(M::height - axis);
    const Float across = length + turn.across;
    const Float crest = sqrt(mul_add(across, across, turn.sideways * turn.sideways));
    const Float normal = towards * length / max(crest, 0.1F * length);
    const Float depth = mul_add(normal * normal, 0.5F / pull, passing) * (2.0F / 3);
    const Float along_crest = select(first_is_lower, turn.times(side_of<axis>(cells, 0, 0.5F)),
                                     turn.times(side_of<axis>(cells, next, -0.5F)));
    const Float most = mul_add(crest * depth, sqrt(pull * depth), passing * abs(along_crest));
    return select(first_is_lower, select(is_barrier(cells, next), min(mass, most), mass),
                  select(is_barrier(cells, 0), max(mass, -most), mass));
}

/// Adds what passes between a face's ends and their places on the wall, below the crest. A flow
/// along a straight wall then stays uniform. `left` and `right` are the cut depths.
template <int axis>
TERRACAST_LANE_FN void widen(const Cells& cells, Float left, Float right, Fluxes& fluxes) {
    constexpr int next = ahead<axis>;
    const Side first = side_of<axis>(cells, 0, 0.5F);
    const Side second = side_of<axis>(cells, next, -0.5F);
    const Turn turn = turn_of<axis>(cells);
    const Float crest = min(cells.ground(M::wall_height), cells.ground(M::wall_height, next));
    const Float mass = max(mul_add(min(left, crest), turn.times(first), fluxes.mass), 0.0F) +
                       min(mul_add(min(right, crest), turn.times(second), fluxes.mass), 0.0F);
    const Mask is_free = !is_barrier(cells, 0) && !is_barrier(cells, next) &&
                         is_known(cells.ground(M::bed) + cells.ground(M::bed, next));
    const Float carried = select(
        is_free, (mass - fluxes.mass) * select(mass > 0.0F, first.across, second.across), 0.0F);
    fluxes = {select(is_free, mass, fluxes.mass), fluxes.on_first + carried,
              fluxes.on_second + carried,
              select(is_free, mass * select(mass > 0.0F, first.sideways, second.sideways),
                     fluxes.sideways)};
}

}  // namespace terracast::kernels::TERRACAST_LANES::momentum
TERRACAST_AFTER_LANES();
#endif
