// The processes of sciddica.hpp.
#if defined(TERRACAST_FLOW_SCIDDICA_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_FLOW_SCIDDICA_INL
#undef TERRACAST_FLOW_SCIDDICA_INL
#else
#define TERRACAST_FLOW_SCIDDICA_INL
#endif

#include "kernels/automaton/here-inl.hpp"
#include "kernels/flow/sciddica.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

using FlowCell = Here<Sciddica>;

/// North, west, east and south.
inline constexpr int sides = 4;

/// A neighbour, or the cell itself, among those that share the mobile layer.
struct Vessel {
    Double level = 0.0;
    DoubleMask shares{};
};

using Vessels = std::array<Vessel, sides>;

TERRACAST_LANE_FN DoubleMask apply(Start /*tag*/, const Sciddica& model, const FlowCell& cell) {
    const Double surface = cell.input(model.ground.surface);
    const Double thickness = model.rule.volume_factor * cell.input(model.ground.source);
    cell.set(Sciddica::bed, model.rule.surface_includes_source ? surface - thickness : surface);
    cell.set(Sciddica::thickness, thickness);
    cell.set(Sciddica::peak, thickness);
    return thickness > 0.0;
}

/// The square of the surface's fall over one cell, in its steepest direction.
TERRACAST_LANE_FN Double steepness_of(Double surface, const Vessels& neighbours) {
    Double sum = 0.0;
    TERRACAST_UNROLL
    for (int side = 0; side < sides / 2; ++side) {
        const Double one_way = surface - neighbours[side].level;
        const Double other_way = surface - neighbours[sides - 1 - side].level;
        const Double drop =
            max(select(one_way > 0.0, one_way, 0.0), select(other_way > 0.0, other_way, 0.0));
        sum = sum + drop * drop;
    }
    return sum;
}

/// Those that a wall or friction does not hold back. Friction that is tested along each axis locks
/// a flow to the axes, so spreading by slope tests it once, along the fall line.
TERRACAST_LANE_FN Vessels neighbours_of(const FlowCell& cell, const Sciddica& model, Double surface,
                                        DoubleMask moves) {
    constexpr auto offsets = Sciddica::neighbourhood;
    const Double least_drop =
        model.ground.least_drop ? cell.input(model.ground.least_drop) : model.rule.least_drop;
    // With no friction, one that is plainly higher would stop sharing anyway, but a round later.
    constexpr double plainly_higher = -1e-6;
    const bool by_slope = model.rule.spreading == Spreading::slope;
    const Double needed =
        by_slope ? plainly_higher : select(least_drop > 0.0, least_drop, plainly_higher);
    // Beyond an open boundary the ground is dry, and level with the bed. NaN fails every
    // comparison.
    const Double beyond = model.rule.boundary == Boundary::open
                              ? cell.get(Sciddica::bed)
                              : Double{Sciddica::outside(Sciddica::bed)};
    Vessels neighbours{};
    TERRACAST_UNROLL
    for (int side = 0; side < sides; ++side) {
        const Double inside =
            cell.get(Sciddica::bed, offsets[side]) + cell.get(Sciddica::thickness, offsets[side]);
        const Double level = select(is_nodata(inside), beyond, inside);
        neighbours[side].level = level;
        neighbours[side].shares = moves && surface - level > needed;
    }
    if (!by_slope) return neighbours;
    const DoubleMask slips = steepness_of(surface, neighbours) > least_drop * least_drop;
    TERRACAST_UNROLL
    for (Vessel& each : neighbours) each.shares = each.shares && slips;
    return neighbours;
}

/// The level that the mobile layer would fill them to. Those that stand above it stop sharing.
TERRACAST_LANE_FN Double common_level(Double mobile, Vessel own, Vessels& neighbours) {
    for (;;) {
        Double sum = plus_where(own.shares, mobile, own.level);
        Double count = select(own.shares, 1.0, 0.0);
        TERRACAST_UNROLL
        for (const Vessel& each : neighbours) {
            sum = plus_where(each.shares, sum, each.level);
            count = plus_where(each.shares, count, 1.0);
        }
        // Dividing by 0 is slow on a card, and a lane with no vessel has no use for its level.
        const Double average = sum / max(count, 1.0);

        DoubleMask dropped = own.shares && own.level >= average;
        own.shares = own.shares && !dropped;
        TERRACAST_UNROLL
        for (Vessel& each : neighbours) {
            const DoubleMask stands_above = each.shares && each.level >= average;
            each.shares = each.shares && !stands_above;
            dropped = dropped || stands_above;
        }
        if (!any(dropped)) return average;
    }
}

using BySide = std::array<Double, sides>;

TERRACAST_LANE_FN Double total_of(const BySide& parts) {
    return parts[0] + parts[1] + parts[2] + parts[3];
}

/// Shares the same total among the lower neighbours, by how much lower they are.
TERRACAST_LANE_FN void spread_by_slope(Double surface, const Vessels& neighbours, BySide& flows) {
    BySide drops{};
    TERRACAST_UNROLL
    for (int side = 0; side < sides; ++side) {
        drops[side] =
            select(neighbours[side].shares, max(surface - neighbours[side].level, 0.0), 0.0);
    }
    const Double all_drops = total_of(drops);
    const Double per_drop = total_of(flows) / select(all_drops > 0.0, all_drops, 1.0);
    TERRACAST_UNROLL
    for (int side = 0; side < sides; ++side) flows[side] = per_drop * drops[side];
}

// Each process reads all that it needs before its first branch, so that a card waits only once.

TERRACAST_LANE_FN void apply(Sciddica::Outflows /*tag*/, const Sciddica& model,
                             const FlowCell& cell) {
    const FlowRule& rule = model.rule;
    const Double thickness = cell.get(Sciddica::thickness);
    const Double bed = cell.get(Sciddica::bed);
    const DoubleMask moves = thickness > rule.adherence;
    const Vessels neighbours = neighbours_of(cell, model, bed + thickness, moves);
    BySide flows{};
    if (any(moves)) {
        Vessels lowest{};
        TERRACAST_UNROLL
        for (int side = 0; side < sides; ++side) {  // GCC would copy the whole through memory.
            lowest[side].level = neighbours[side].level;
            lowest[side].shares = neighbours[side].shares;
        }
        const Double level =
            common_level(thickness - rule.adherence, {bed + rule.adherence, moves}, lowest);
        TERRACAST_UNROLL
        for (int side = 0; side < sides; ++side) {
            flows[side] =
                select(lowest[side].shares, (level - lowest[side].level) * rule.relaxation, 0.0);
        }
        if (rule.spreading == Spreading::slope) spread_by_slope(bed + thickness, neighbours, flows);

        // With no adherence, the levels' roundings can send more than a thin layer holds.
        const Double total = total_of(flows);
        if (any(total > thickness)) {
            TERRACAST_UNROLL
            for (Double& flow : flows) {
                flow = select(total > thickness, flow * (thickness / total), flow);
            }
        }
    }
    TERRACAST_UNROLL
    for (int side = 0; side < sides; ++side) {
        cell.set(Sciddica::outflow + side, select(is_nodata(bed), bed, flows[side]));
    }
}

TERRACAST_LANE_FN DoubleMask apply(Sciddica::Balance /*tag*/, const Sciddica& model,
                                   const FlowCell& cell) {
    constexpr auto offsets = Sciddica::neighbourhood;
    const Double before = cell.get(Sciddica::thickness);
    const Double peak = cell.get(Sciddica::peak);
    Double after = before;
    Double lost = 0.0;
    TERRACAST_UNROLL
    for (int side = 0; side < sides; ++side) {
        const Double in = cell.get(Sciddica::outflow + sides - 1 - side, offsets[side]);
        const Double out = cell.get(Sciddica::outflow + side);
        after = after + (select(is_nodata(in), 0.0, in) - out);
        lost = plus_where(is_nodata(in), lost, out);
    }
    after = select(after > 0.0, after, 0.0);  // Also where it is NaN, for want of a bed.
    cell.set(Sciddica::thickness, after);
    if (any(lost > 0.0)) {
        cell.set(Sciddica::lost, plus_where(lost > 0.0, cell.get(Sciddica::lost), lost));
    }

    if (any(after > peak)) {
        cell.set(Sciddica::peak, max(peak, after));
        const DoubleMask arrives = after > model.rule.threshold && !(peak > model.rule.threshold);
        if (any(arrives)) {
            cell.set(Sciddica::arrival,
                     select(arrives, 1.0 * cell.step(), cell.get(Sciddica::arrival)));
        }
    }
    return after != before || lost > 0.0;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
