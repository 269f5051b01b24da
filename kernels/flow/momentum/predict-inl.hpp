// The first stage of a step: limited slopes, and the state at the half step.
#if defined(TERRACAST_MOMENTUM_PREDICT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_PREDICT_INL
#undef TERRACAST_MOMENTUM_PREDICT_INL
#else
#define TERRACAST_MOMENTUM_PREDICT_INL
#endif

#include "kernels/flow/momentum/edges-inl.hpp"
#include "kernels/flow/momentum/friction-inl.hpp"
#include "kernels/flow/momentum/walls-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES::momentum {

/// Slopes would hold a flow on a crest away from the critical depth, as a jump within the cell. In
/// a pit of slow water they would drive the whole column by the waves that pass over it.
TERRACAST_LANE_FN Mask lacks_slopes(const Step& step, const Cells& cells, Differences rise) {
    if (step.is_granular) return Float{1.0F} < 0.0F;
    const Float depth = cells.get(M::depth);
    const Float speed_squared =
        mul_add(cells.get(M::u), cells.get(M::u), cells.get(M::v) * cells.get(M::v));
    const Float sag = rise.from - rise.to;
    return rise.to * rise.from <= 0.0F &&
           (-sag > depth || (2.0F * sag > depth && speed_squared < depth * +gravity));
}

template <int axis>
TERRACAST_LANE_FN Changes limited_changes(const Step& step, const Cells& cells) {
    constexpr int next = ahead<axis>;
    const Float depth = cells.get(M::depth);
    const Float before = cells.get(M::depth, -next);
    const Float after = cells.get(M::depth, next);
    const auto [rise, surface] = rises_at<axis>(cells);
    const Mask is_flat = lacks_slopes(step, cells, rise);
    const Mask is_surrounded = min(before, after) > M::dry && !is_flat;
    const auto of_velocity = [&](int plane) {
        const Float own = cells.get(plane);
        return select(is_surrounded,
                      minmod(own - cells.get(plane, -next), cells.get(plane, next) - own), 0.0F);
    };
    Changes changes{select(is_flat, 0.0F, minmod(depth - before, after - depth)),
                    select(is_flat, 0.0F, minmod(surface.to, surface.from)), of_velocity(M::u),
                    of_velocity(M::v)};
    // These two imply a slope of the bed. Under a thin flow that could rise to the surface at the
    // next face, and trap mass that then gathers speed for ever. So it stays near the bed's own.
    const Float own_rise = minmod(rise.to, rise.from);
    const Float slack = 0.5F * depth;
    // Nor may it pass the higher of the two beds at a face, which would raise the crest of a dam.
    const Float most = min(slack + max(own_rise, 0.0F), 2.0F * max(rise.from, 0.0F));
    const Float least = max(min(own_rise, 0.0F) - slack, 2.0F * min(rise.to, 0.0F));
    changes.surface = max(min(changes.surface, changes.depth + most), changes.depth + least);
    if (const Mask is_at_edge = is_nodata(rise.to + rise.from); any(is_at_edge)) {
        changes.depth = select(is_at_edge, 0.0F, changes.depth);
        changes.surface =
            select(is_at_edge, surface_at_edge<axis>(step, cells, rise, surface), changes.surface);
    }
    cells.set(along<axis> + M::change_depth, changes.depth);
    cells.set(along<axis> + M::change_surface, changes.surface);
    cells.set(along<axis> + M::change_u, changes.u);
    cells.set(along<axis> + M::change_v, changes.v);
    return changes;
}

/// Predicts each cell's state at the half step, from its own slopes.
TERRACAST_LANE_FN void predict(const Step& step, const Cells& cells) {
    Changes x = limited_changes<0>(step, cells);
    Changes y = limited_changes<1>(step, cells);
    if (step.has_walls) {
        slope_along_wall(cells, x, y);
        cells.set(M::along_x + +M::change_surface, x.surface);
        cells.set(M::along_y + +M::change_surface, y.surface);
    }
    const Float depth = cells.get(M::depth);
    const Float u = cells.get(M::u);
    const Float v = cells.get(M::v);
    const Float per_width = cells.ground(M::per_width);
    const Float per_height = cells.ground(M::per_height);
    const Float pull = cells.ground(M::cosine) * cells.ground(M::cosine) * +gravity;

    const Float spreading = mul_add(mul_add(u, x.depth, depth * x.u), per_width,
                                    mul_add(v, y.depth, depth * y.v) * per_height);
    const Mask is_wet = depth > M::dry;
    const Float half_depth =
        select(is_wet, max(mul_add(spreading, -step.dt / 2, depth), 0.0F), depth);
    const Float slowing_x =
        mul_add(mul_add(u, x.u, pull * x.surface), per_width, v * y.u * per_height);
    const Float slowing_y =
        mul_add(mul_add(v, y.v, pull * y.surface), per_height, u * x.v * per_width);
    const Motion half =
        slowed(step, cells, mul_add(u, 2 * step.per_dt, -slowing_x),
               mul_add(v, 2 * step.per_dt, -slowing_y), step.dt / 2, is_wet, half_depth, +gravity);
    cells.set(M::half_depth, half_depth);
    cells.set(M::half_u, half.u);
    cells.set(M::half_v, half.v);
    // Without this, numerical diffusion would melt a heap that friction holds.
    const Mask is_held =
        abs(u) + abs(v) + half.speed <= 0.0F && own_or(cells.ground(M::own_mu), step.mu) > 0.0F;
    cells.set(M::is_held, select(is_held, 1.0F, 0.0F));
}

}  // namespace terracast::kernels::TERRACAST_LANES::momentum
TERRACAST_AFTER_LANES();
#endif
