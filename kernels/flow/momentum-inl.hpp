// The formulas of one step of a flow with momentum. momentum.hpp has the equations.
#if defined(TERRACAST_MOMENTUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_INL
#undef TERRACAST_MOMENTUM_INL
#else
#define TERRACAST_MOMENTUM_INL
#endif

#include "kernels/flow/momentum.hpp"
#include "kernels/flow/overflow-inl.hpp"
#include "kernels/stencil/patch-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

namespace momentum {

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

/// Whether an edge beside a cell, or beside the one at `offset`, lets the flow out.
TERRACAST_LANE_FN Mask is_open(const Step& step, const Cells& cells, int offset) {
    return cells.ground(M::holds_edge) + cells.ground(M::holds_edge, offset) <
           (step.has_open_edges ? 1.0F : 0.0F);
}

/// Slopes would hold a flow on a crest away from the critical depth, as a jump within the cell. In
/// a pit of slow water they would drive the whole column by the waves that pass over it.
TERRACAST_LANE_FN Mask lacks_slopes(const Step& step, const Cells& cells, Float rise_to,
                                    Float rise_from) {
    if (step.is_granular) return Float{1.0F} < 0.0F;
    const Float depth = cells.get(M::depth);
    const Float speed_squared =
        mul_add(cells.get(M::u), cells.get(M::u), cells.get(M::v) * cells.get(M::v));
    const Float sag = rise_from - rise_to;
    return rise_to * rise_from <= 0.0F &&
           (-sag > depth || (2.0F * sag > depth && speed_squared < depth * +gravity));
}

struct Changes {
    Float depth;
    Float surface;
    Float u;
    Float v;
};

template <int axis>
TERRACAST_LANE_FN Changes limited_changes(const Step& step, const Cells& cells) {
    constexpr int next = ahead<axis>;
    const Float depth = cells.get(M::depth);
    const Float before = cells.get(M::depth, -next);
    const Float after = cells.get(M::depth, next);
    const Float rise_to = cells.ground(M::bed) - cells.ground(M::bed, -next);
    const Float rise_from = cells.ground(M::bed, next) - cells.ground(M::bed);
    const Float surface_to = rise_to + (depth - before);
    const Float surface_from = rise_from + (after - depth);
    const Mask is_flat = lacks_slopes(step, cells, rise_to, rise_from);
    const Mask is_surrounded = min(before, after) > M::dry && !is_flat;
    const auto of_velocity = [&](int plane) {
        const Float own = cells.get(plane);
        return select(is_surrounded,
                      minmod(own - cells.get(plane, -next), cells.get(plane, next) - own), 0.0F);
    };
    Changes changes{select(is_flat, 0.0F, minmod(depth - before, after - depth)),
                    select(is_flat, 0.0F, minmod(surface_to, surface_from)), of_velocity(M::u),
                    of_velocity(M::v)};
    // These two imply a slope of the bed. Under a thin flow that could rise to the surface at the
    // next face, and trap mass that then gathers speed for ever. So it stays near the bed's own.
    const Float own_rise = minmod(rise_to, rise_from);
    const Float slack = 0.5F * depth;
    // Nor may it pass the higher of the two beds at a face, which would raise the crest of a dam.
    const Float most = min(slack + max(own_rise, 0.0F), 2.0F * max(rise_from, 0.0F));
    const Float least = max(min(own_rise, 0.0F) - slack, 2.0F * min(rise_to, 0.0F));
    changes.surface = max(min(changes.surface, changes.depth + most), changes.depth + least);
    if (const Mask is_at_edge = is_nodata(rise_to + rise_from); any(is_at_edge)) {
        // Where the flow leaves, a fall goes on. Otherwise the edge is a mirror.
        const Float speed = select(is_open(step, cells, 0), cells.get(M::u + axis), 0.0F);
        const Float steepest = 2.0F * cells.ground(M::width + axis);
        const Float least_fall = cells.ground(M::outfall) * cells.ground(M::width + axis);
        Float slope = select(is_known(rise_to) && speed > +least_speed,
                             max(min(max(surface_to, rise_to), -least_fall), -steepest), 0.0F);
        slope = select(is_known(rise_from) && speed < -least_speed,
                       min(max(min(surface_from, rise_from), least_fall), steepest), slope);
        changes.depth = select(is_at_edge, 0.0F, changes.depth);
        changes.surface = select(is_at_edge, slope, changes.surface);
    }
    cells.set(along<axis> + M::change_depth, changes.depth);
    cells.set(along<axis> + M::change_surface, changes.surface);
    cells.set(along<axis> + M::change_u, changes.u);
    cells.set(along<axis> + M::change_v, changes.v);
    return changes;
}

/// Predicts each cell's state at the half step, from its own slopes.
TERRACAST_LANE_FN void predict(const Step& step, const Cells& cells) {
    const Changes x = limited_changes<0>(step, cells);
    const Changes y = limited_changes<1>(step, cells);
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

/// Replaces a side that lies beyond an edge by the image of the other.
TERRACAST_LANE_FN Side or_image(Side own, Mask is_void, Side other, Mask is_leaving) {
    return {select(is_void, other.depth, own.depth),
            select(is_void, select(is_leaving, other.across, -other.across), own.across),
            select(is_void, other.sideways, own.sideways), own.bed};
}

template <int axis>
TERRACAST_LANE_FN void find_fluxes(const Step& step, const Cells& cells) {
    constexpr int next = ahead<axis>;
    Side first = side_of<axis>(cells, 0, 0.5F);
    Side second = side_of<axis>(cells, next, -0.5F);
    Float rise = cells.ground(M::bed, next) - cells.ground(M::bed) + (second.bed - first.bed);
    Float first_cosine = cells.ground(M::cosine);
    Float second_cosine = cells.ground(M::cosine, next);
    Mask is_shut = cells.get(M::is_held) * cells.get(M::is_held, next) > 0.0F;
    const Mask is_edge = is_nodata(rise);
    if (any(is_edge)) {
        const Mask first_is_void = is_nodata(cells.ground(M::bed));
        const Mask second_is_void = is_nodata(cells.ground(M::bed, next));
        const Mask is_leaving =
            select(first_is_void, -second.across, first.across) > +least_speed &&
            is_open(step, cells, next);
        first = or_image(first, first_is_void, second, is_leaving);
        second = or_image(second, second_is_void, first, is_leaving);
        first_cosine = select(first_is_void, second_cosine, first_cosine);
        second_cosine = select(second_is_void, first_cosine, second_cosine);
        rise = select(is_edge, 0.0F, rise);
        is_shut = is_shut || (is_edge && !is_leaving);
    }

    // Only what stands above the higher bed meets at the face.
    Float left = max(first.depth - max(rise, 0.0F), 0.0F);
    Float right = max(second.depth + min(rise, 0.0F), 0.0F);
    const Float pull =
        mul_add(first_cosine, first_cosine, second_cosine * second_cosine) * (gravity / 2);
    // A step that blocks most of the depth stops that part, as a wall would. Otherwise the whole
    // column in a pit would gather speed from the layer that passes over it.
    const Mask first_is_lower = rise > 0.0F;
    const Float column = select(first_is_lower, first.depth, second.depth);
    const Float passing = select(first_is_lower, left, right);
    const Float towards = select(first_is_lower, first.across, -second.across);
    Float from_step = max(mul_add(-4.0F, passing, column), 0.0F) * (towards * max(towards, 0.0F));
    // Smooth ground leaves steps of under 1% of the depth. Under dry friction, low steps and thin
    // flows matter little.
    const Mask is_weir = abs(rise) > column * (step.is_manning ? 0.01F : 0.25F) &&
                         passing > (step.is_manning ? M::dry : 0.25F) &&
                         towards * towards < pull * passing && !is_shut;
    if (!step.is_granular && any(is_weir)) {
        const Overflow over =
            overflow_of({column, passing, towards, select(first_is_lower, right, left),
                         select(first_is_lower, second.across, -first.across)},
                        pull);
        left = select(is_weir && first_is_lower, over.depth, left);
        right = select(is_weir && !first_is_lower, over.depth, right);
        first.across = select(is_weir && first_is_lower, over.towards, first.across);
        second.across = select(is_weir && !first_is_lower, -over.towards, second.across);
        from_step = from_step - select(is_weir, over.reaction, 0.0F);
    }
    const Float left_wave = sqrt(pull * left);
    const Float right_wave = sqrt(pull * right);
    const Float lowest = min(first.across - left_wave, second.across - right_wave);
    const Float highest = max(first.across + left_wave, second.across + right_wave);
    // A wave that stands still would have no diffusion, and grow into a ripple on critical flow.
    // So its speed is kept away from 0, as in an entropy fix.
    const Float margin = 0.5F * min(left_wave, right_wave);
    const Float slowest = min(min(lowest, 0.5F * (lowest - margin)), 0.0F);
    const Float fastest = max(max(highest, 0.5F * (highest + margin)), 0.0F);
    const Float length =
        0.5F * (cells.ground(M::height - axis) + cells.ground(M::height - axis, next));
    const Float scale = length / max(fastest - slowest, 1e-12F);
    const auto hll = [&](Float left_flux, Float right_flux, Float jump) {
        return scale * mul_add(fastest, mul_add(slowest, jump, left_flux), -slowest * right_flux);
    };

    const Float left_discharge = left * first.across;
    const Float right_discharge = right * second.across;
    Float mass = hll(left_discharge, right_discharge, right - left);
    const Mask goes_ahead = mass > 0.0F;
    const Float giver = select(goes_ahead, cells.get(M::depth), cells.get(M::depth, next));
    mass = select(is_shut || giver <= M::dry, 0.0F, mass);

    // The first cell's own pressure is left out from the start, so a level lake feels exactly none.
    const Float pressure_jump = 0.5F * pull * (right - left) * (right + left);
    const Float push =
        hll(left_discharge * first.across, mul_add(right_discharge, second.across, pressure_jump),
            right_discharge - left_discharge);
    const Float sideways = select(goes_ahead, first.sideways, second.sideways);
    const auto turn = [&](int slope) { return cells.ground(slope, next) - cells.ground(slope); };
    const Float bend = mul_add(select(goes_ahead, first.across, second.across),
                               turn(M::slope_x + axis), sideways * turn(M::slope_y - axis));
    cells.set(along<axis> + M::mass_flux, mass);
    if (!step.is_granular && any(is_weir)) {
        // What does not pass is sent back as a wave, whose pressure acts on the step.
        const Float held_back = column * towards - select(first_is_lower, mass, -mass) / length;
        from_step = from_step + select(is_weir, abs(rise) * sqrt(pull / column) * held_back, 0.0F);
    }
    Float on_first = push;
    Float on_second = mul_add(-length, pressure_jump, push);
    if (any(is_shut)) {
        // A push with no mass would fling a thin layer away, so each cell takes it by its depth.
        const Float per_mean = 2.0F / max(left + right, 1e-12F);
        on_first = select(is_shut, on_first * (left * per_mean), on_first);
        on_second = select(is_shut, on_second * (right * per_mean), on_second);
    }
    cells.set(along<axis> + M::push_on_first,
              on_first + select(first_is_lower, length * from_step, 0.0F));
    cells.set(along<axis> + M::push_on_second,
              on_second + select(first_is_lower, 0.0F, length * from_step));
    cells.set(along<axis> + M::side_flux, mass * sideways);
    cells.set(along<axis> + M::bend, select(is_edge, 0.0F, 0.5F * mass * bend));
}

/// What a cell's two faces on an axis bring it in a second.
struct Gains {
    Float mass;
    Float across;
    Float sideways;
    Float bend;
    Float traffic;  ///< Above 0 if any mass crosses
    Float lost;     ///< Over an edge
    Mask is_at_edge;
};

template <int axis>
TERRACAST_LANE_FN Gains gains_of(const Cells& cells) {
    constexpr int next = ahead<axis>;
    const auto before = [&](int plane) { return cells.get(along<axis> + plane, -next); };
    const auto after = [&](int plane) { return cells.get(along<axis> + plane); };
    // The two cells share a face's bend. At a sharp kink the one that receives the mass takes it
    // all, or else a horizontal velocity would become a huge one along a wall.
    const auto own_part = [&](Float bend, Float inflow, int offset) {
        const Float x = cells.ground(M::slope_x, offset) - cells.ground(M::slope_x);
        const Float y = cells.ground(M::slope_y, offset) - cells.ground(M::slope_y);
        const Float kink = clamped(mul_add(mul_add(x, x, y * y), 0.5F, -0.5F), 0, 1);
        return mul_add(select(inflow > 0.0F, kink, -kink), bend, bend);
    };
    const Mask void_before = is_nodata(cells.ground(M::bed, -next));
    const Mask void_after = is_nodata(cells.ground(M::bed, next));
    return {before(M::mass_flux) - after(M::mass_flux),
            before(M::push_on_second) - after(M::push_on_first),
            before(M::side_flux) - after(M::side_flux),
            own_part(before(M::bend), before(M::mass_flux), -next) +
                own_part(after(M::bend), -after(M::mass_flux), next),
            abs(before(M::mass_flux)) + abs(after(M::mass_flux)),
            select(void_after, after(M::mass_flux), 0.0F) -
                select(void_before, before(M::mass_flux), 0.0F),
            void_before || void_after};
}

/// Returns the depth that the flow takes up from the bed.
TERRACAST_LANE_FN Float entrain(const Step& step, const Cells& cells) {
    constexpr float least_thickness = 0.1F;
    const Float cosine = cells.ground(M::cosine);
    const Float speed = along_the_bed(cells, cells.get(M::half_u), cells.get(M::half_v));
    const Float wanted = select(cosine * cells.get(M::half_depth) > +least_thickness,
                                speed * (step.entrainment_rate * step.dt) / cosine, 0.0F);
    const Float before = cells.kept(M::eroded);
    const Float after = min(before + wanted, cells.ground(M::erodible));
    cells.keep(M::eroded, after);
    return after - before;
}

/// Returns whether the flow has just arrived.
TERRACAST_LANE_FN Mask keep_peaks(const Step& step, const Cells& cells, Float thickness,
                                  Float speed) {
    const Mask counts = thickness > step.threshold;
    const Float counted = select(counts, speed, 0.0F);
    const Float arrival = cells.kept(M::arrival);
    cells.keep(M::peak_thickness, max(cells.kept(M::peak_thickness), thickness));
    cells.keep(M::peak_speed, max(cells.kept(M::peak_speed), counted));
    cells.keep(M::peak_discharge, max(cells.kept(M::peak_discharge), thickness * counted));
    const Mask arrives = counts && arrival <= 0.0F;
    cells.keep(M::arrival, select(arrives, step.end_time, arrival));
    return arrives;
}

TERRACAST_LANE_FN void update(const Step& step, const Cells& cells) {
    const Gains x = gains_of<0>(cells);
    const Gains y = gains_of<1>(cells);
    const Mask exists = is_known(cells.ground(M::bed));
    const Float per_width = cells.ground(M::per_width);
    const Float per_height = cells.ground(M::per_height);
    const Float per_area = per_width * per_height;
    const Float old_depth = cells.get(M::depth);

    Float added = select(exists, (x.mass + y.mass) * per_area * step.dt, 0.0F);
    Float activity = x.traffic + y.traffic + abs(cells.get(M::u)) + abs(cells.get(M::v));
    if (step.awaits_inflow) {
        added = mul_add(step.inflow, cells.ground(M::inflow_share), added);
        activity = activity + cells.ground(M::inflow_share);
    }
    if (step.entrainment_rate > 0) added = added + entrain(step, cells);
    added = added + cells.kept(M::residual);
    const Float depth = max(old_depth + added, 0.0F);
    const Float residual = added - (depth - old_depth);
    cells.keep(M::residual, residual);

    const Float cosine = cells.ground(M::cosine);
    const Float squared = cosine * cosine;
    const Float pull_x =
        squared * cells.get(M::along_x + +M::change_surface) * per_width * +gravity;
    const Float pull_y =
        squared * cells.get(M::along_y + +M::change_surface) * per_height * +gravity;
    const Float bend = (x.bend + y.bend) * per_area;  // H K
    const Float per_depth = reciprocal(max(depth, M::dry));
    const auto pushed = [&](int velocity, Float by_faces, Float pull, int slope) {
        const Float by_bed =
            mul_add(pull, cells.get(M::half_depth), squared * bend * cells.ground(slope));
        return per_depth * mul_add(old_depth * cells.get(velocity), step.per_dt,
                                   mul_add(by_faces, per_area, -by_bed));
    };
    const Float weight =
        step.is_centrifugal ? max(mul_add(bend, per_depth, +gravity), 0.0F) : Float{+gravity};
    const Motion motion =
        slowed(step, cells, pushed(M::u, x.across + y.sideways, pull_x, M::slope_x),
               pushed(M::v, y.across + x.sideways, pull_y, M::slope_y), step.dt, depth > M::dry,
               depth, weight);
    cells.set_next(M::depth, depth);
    cells.set_next(M::u, motion.u);
    cells.set_next(M::v, motion.v);
    const Mask arrives = keep_peaks(step, cells, cosine * depth, motion.speed);

    // No wave may cross half a cell in a step, nor may a thin layer that starts on a cliff. The
    // fastest wave is that at a face to a level cell.
    const Float wave = sqrt(depth * mul_add(squared, gravity / 2, gravity / 2));
    const Float by_waves =
        mul_add(abs(motion.u) + wave, per_width, (abs(motion.v) + wave) * per_height);
    const Float by_falling = mul_add(abs(pull_x), per_width, abs(pull_y) * per_height);
    const Float half = 0.5F * by_waves;
    const Float rate = select(depth > M::dry, half + sqrt(mul_add(half, half, by_falling)), 0.0F);
    const Mask is_sound = motion.speed < M::greatest_speed && residual > -M::dry && rate < 1e7F;

    constexpr int report = M::planes.report;
    constexpr int sums = report + stencil::first_sum;
    const Float lost = select(exists, x.lost + y.lost, 0.0F);
    const Mask moves = motion.speed > +least_speed;
    const Mask touches = (x.is_at_edge || y.is_at_edge) && cells.ground(M::holds_edge) <= 0.0F &&
                         cosine * depth > step.threshold && moves;
    cells.set(report + stencil::rate, select(is_sound, rate, +infinity));
    cells.set(report + stencil::activity, activity + motion.speed + abs(depth - old_depth));
    cells.set(sums + M::momentum, select(moves, depth * motion.speed, 0.0F));
    cells.set(sums + M::cells_reached, select(arrives, 1.0F, 0.0F));
    cells.set(sums + M::outflow, lost * (step.dt * step.per_cell_area));
    cells.set(sums + M::cells_at_edge, select(touches, 1.0F, 0.0F));
}

}  // namespace momentum

TERRACAST_LANE_FN void apply(Stage<0> /*stage*/, const Momentum::Step& step,
                             const Patch<float>& cells) {
    momentum::predict(step, cells);
}

TERRACAST_LANE_FN void apply(Stage<1> /*stage*/, const Momentum::Step& step,
                             const Patch<float>& cells) {
    momentum::find_fluxes<0>(step, cells);
    momentum::find_fluxes<1>(step, cells);
}

TERRACAST_LANE_FN void finish(const Momentum::Step& step, const Patch<float>& cells) {
    momentum::update(step, cells);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
