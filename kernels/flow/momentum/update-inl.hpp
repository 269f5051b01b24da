// The last stage of a step: the new state of each cell, its peaks and its reports.
#if defined(TERRACAST_MOMENTUM_UPDATE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_UPDATE_INL
#undef TERRACAST_MOMENTUM_UPDATE_INL
#else
#define TERRACAST_MOMENTUM_UPDATE_INL
#endif

#include "kernels/flow/momentum/friction-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES::momentum {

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
    // A face that ends at a wall may be half as long again.
    const Float longest = step.has_walls
                              ? select(cells.ground(M::wall_height) > 0.0F, Float{1.5F}, 1.0F)
                              : Float{1.0F};
    const Float by_waves = mul_add(mul_add(abs(motion.u), longest, wave), per_width,
                                   mul_add(abs(motion.v), longest, wave) * per_height);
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

}  // namespace terracast::kernels::TERRACAST_LANES::momentum
TERRACAST_AFTER_LANES();
#endif
