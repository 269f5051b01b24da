// The processes of sciddica.hpp.
#if defined(TERRACAST_FLOW_SCIDDICA_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_FLOW_SCIDDICA_INL
#undef TERRACAST_FLOW_SCIDDICA_INL
#else
#define TERRACAST_FLOW_SCIDDICA_INL
#endif

#include "kernels/automaton/cell_view-inl.hpp"
#include "kernels/flow/sciddica.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

using FlowCell = CellView<Sciddica>;

/// The number of neighbours. Their order is north, west, east and south.
inline constexpr int sides = 4;

/// A neighbour, or the cell itself, among those that share the mobile layer.
struct Neighbour {
    Double level = 0.0;
    DoubleMask shares{};
};

using Neighbours = std::array<Neighbour, sides>;

TERRACAST_LANE_FN DoubleMask apply(Start /*tag*/, const Sciddica& model, const FlowCell& cell) {
    const Double surface = cell.input(model.ground.surface);
    const Double thickness = model.rule.volume_factor * cell.input(model.ground.source);
    cell.set(Sciddica::bed, model.rule.surface_includes_source ? surface - thickness : surface);
    cell.set(Sciddica::thickness, thickness);
    cell.set(Sciddica::peak, thickness);
    return thickness > 0.0;
}

TERRACAST_LANE_FN double weight_of(int side, const FlowRule& rule) {
    return side == 0 || side == sides - 1 ? rule.row_weight : rule.col_weight;
}

/// The square of the surface's fall over a cell's shorter side, in its steepest direction.
TERRACAST_LANE_FN Double steepness_of(Double surface, const Neighbours& neighbours,
                                      const FlowRule& rule) {
    Double sum = 0.0;
    TERRACAST_UNROLL
    for (int side = 0; side < sides / 2; ++side) {
        const Double one_way = surface - neighbours[side].level;
        const Double other_way = surface - neighbours[sides - 1 - side].level;
        const Double drop =
            max(select(one_way > 0.0, one_way, 0.0), select(other_way > 0.0, other_way, 0.0));
        sum = sum + weight_of(side, rule) * (drop * drop);
    }
    return sum;
}

/// Returns the neighbours, marking as sharing those that no wall or friction holds back. Testing
/// friction along each axis locks a flow to the axes, so spreading by slope tests it once, along
/// the fall line.
TERRACAST_LANE_FN Neighbours neighbours_of(const FlowCell& cell, const Sciddica& model,
                                           Double surface, DoubleMask moves) {
    constexpr auto offsets = Sciddica::neighbourhood;
    const Double least_drop =
        model.ground.least_drop ? cell.input(model.ground.least_drop) : model.rule.least_drop;
    // With no friction, a plainly higher neighbour would stop sharing anyway, but a round later.
    constexpr double plainly_higher = -1e-6;
    const bool by_slope = model.rule.spreading == Spreading::slope;
    const Double needed =
        by_slope ? plainly_higher : select(least_drop > 0.0, least_drop, plainly_higher);
    // Beyond an open boundary the ground is dry, and level with the bed. NaN fails every
    // comparison.
    const Double beyond = model.rule.boundary == Boundary::open
                              ? cell.get(Sciddica::bed)
                              : Double{Sciddica::outside(Sciddica::bed)};
    Neighbours neighbours{};
    TERRACAST_UNROLL
    for (int side = 0; side < sides; ++side) {
        const Double inside =
            cell.get(Sciddica::bed, offsets[side]) + cell.get(Sciddica::thickness, offsets[side]);
        const Double level = select(is_nodata(inside), beyond, inside);
        neighbours[side].level = level;
        neighbours[side].shares = moves && surface - level > needed;
    }
    if (!by_slope) return neighbours;
    const DoubleMask slips =
        steepness_of(surface, neighbours, model.rule) > least_drop * least_drop;
    TERRACAST_UNROLL
    for (Neighbour& each : neighbours) each.shares = each.shares && slips;
    return neighbours;
}

using BySide = std::array<Double, sides>;

/// The levels of the cell and the neighbours that share the mobile layer. One that does not share
/// has 0 in both arrays, so that plain sums leave it out.
class Averaging {
public:
    TERRACAST_LANE_FN Averaging(const Neighbour& own, const Neighbours& neighbours) {
        put(0, own.shares, own.level, 1.0);
        TERRACAST_UNROLL
        for (int side = 0; side < sides; ++side) {
            put(1 + side, neighbours[side].shares, neighbours[side].level, 1.0);
        }
    }

    /// Returns the level to which the `mobile` layer fills the sharing cells. Cells that stand
    /// above it stop sharing.
    TERRACAST_LANE_FN Double settle(Double mobile) {
        for (Double count = members();;) {
            const Double sum =
                mobile + levels_[0] + levels_[1] + levels_[2] + levels_[3] + levels_[4];
            // Dividing by 0 is slow on a GPU, and a lane with no vessel has no use for its level.
            const Double average = sum / select(count > 0.0, count, 1.0);
            TERRACAST_UNROLL
            for (int index = 0; index <= sides; ++index) {
                put(index, levels_[index] < average, levels_[index], ones_[index]);
            }
            const Double left = members();
            if (!any(left != count)) return average;
            count = left;
        }
    }

    TERRACAST_LANE_FN Double depth_at(int side, Double level) const {
        return select(ones_[1 + side] > 0.0, level - levels_[1 + side], 0.0);
    }

private:
    TERRACAST_LANE_FN void put(int index, DoubleMask shares, Double level, Double one) {
        levels_[index] = select(shares, level, 0.0);
        ones_[index] = select(shares, one, 0.0);
    }

    TERRACAST_LANE_FN Double members() const {
        return (ones_[0] + ones_[1]) + (ones_[2] + ones_[3]) + ones_[4];
    }

    std::array<Double, 1 + sides> levels_{};
    std::array<Double, 1 + sides> ones_{};
};

TERRACAST_LANE_FN Double total_of(const BySide& parts) {
    return parts[0] + parts[1] + parts[2] + parts[3];
}

/// Redistributes the total of `flows` among the lower neighbours, in proportion to their drops.
TERRACAST_LANE_FN void spread_by_slope(Double surface, const Neighbours& neighbours,
                                       const FlowRule& rule, BySide& flows) {
    BySide drops{};
    TERRACAST_UNROLL
    for (int side = 0; side < sides; ++side) {
        drops[side] =
            weight_of(side, rule) *
            select(neighbours[side].shares, max(surface - neighbours[side].level, 0.0), 0.0);
    }
    const Double all_drops = total_of(drops);
    Double per_drop = total_of(flows) / select(all_drops > 0.0, all_drops, 1.0);
    // Square cells never send more than this. Oblong ones would overshoot across their short side.
    if (rule.row_weight != rule.col_weight) per_drop = min(per_drop, rule.relaxation / 2);
    TERRACAST_UNROLL
    for (int side = 0; side < sides; ++side) flows[side] = per_drop * drops[side];
}

// Each process reads all that it needs before its first branch, so that a GPU waits only once.

TERRACAST_LANE_FN void apply(Sciddica::Outflows /*tag*/, const Sciddica& model,
                             const FlowCell& cell) {
    const FlowRule& rule = model.rule;
    const Double thickness = cell.get(Sciddica::thickness);
    const Double bed = cell.get(Sciddica::bed);
    const DoubleMask moves = thickness > rule.adherence;
    const Neighbours neighbours = neighbours_of(cell, model, bed + thickness, moves);
    BySide flows{};
    if (any(moves)) {
        Averaging pool({bed + rule.adherence, moves}, neighbours);
        const Double level = pool.settle(thickness - rule.adherence);
        TERRACAST_UNROLL
        for (int side = 0; side < sides; ++side) {
            flows[side] = pool.depth_at(side, level) * rule.relaxation;
        }
        if (rule.spreading == Spreading::slope) {
            spread_by_slope(bed + thickness, neighbours, rule, flows);
        }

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
        lost = lost + select(is_nodata(in), out, 0.0);
    }
    after = select(after > 0.0, after, 0.0);  // Also where it is NaN, for want of a bed.
    cell.set(Sciddica::thickness, after);
    if (any(lost > 0.0)) {
        cell.set(Sciddica::lost, cell.get(Sciddica::lost) + select(lost > 0.0, lost, 0.0));
    }

    if (any(after > peak)) {
        cell.set(Sciddica::peak, select(after > peak, after, peak));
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
