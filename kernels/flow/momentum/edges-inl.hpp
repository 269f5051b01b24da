// The edges of the DEM and of its nodata, which let a flow out or hold it.
#if defined(TERRACAST_MOMENTUM_EDGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_EDGES_INL
#undef TERRACAST_MOMENTUM_EDGES_INL
#else
#define TERRACAST_MOMENTUM_EDGES_INL
#endif

#include "kernels/flow/momentum/friction-inl.hpp"
#include "kernels/flow/momentum/walls-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES::momentum {

/// Whether an edge beside a cell, or beside the one at `offset`, lets the flow out.
TERRACAST_LANE_FN Mask is_open(const Step& step, const Cells& cells, int offset) {
    return cells.ground(M::holds_edge) + cells.ground(M::holds_edge, offset) <
           (step.has_open_edges ? 1.0F : 0.0F);
}

/// The change of the surface across a cell at an edge. Where the flow leaves, a fall goes on.
/// Otherwise the edge is a mirror.
template <int axis>
TERRACAST_LANE_FN Float surface_at_edge(const Step& step, const Cells& cells, Differences rise,
                                        Differences surface) {
    const Float speed = select(is_open(step, cells, 0), cells.get(M::u + axis), 0.0F);
    Float steepest = 2.0F * cells.ground(M::width + axis);
    if (step.has_walls) {
        // The drop from a barrier does not go on.
        steepest = select(is_barrier(cells, -ahead<axis>) || is_barrier(cells, ahead<axis>), 0.0F,
                          steepest);
    }
    const Float outfall = cells.ground(M::outfall);
    // A slow river feels the edge far upstream, so a step in its last cells must not draw it down.
    const Mask is_slow = outfall > 0.0F && mul_add(cells.get(M::u), cells.get(M::u),
                                                   cells.get(M::v) * cells.get(M::v)) <
                                               cells.get(M::depth) * +gravity;
    steepest = select(is_slow, min(steepest, outfall * cells.ground(M::width + axis)), steepest);
    const Float least_fall = min(outfall, 0.01F) * cells.ground(M::width + axis);
    const Float slope = select(is_known(rise.to) && speed > +least_speed,
                               max(min(max(surface.to, rise.to), -least_fall), -steepest), 0.0F);
    return select(is_known(rise.from) && speed < -least_speed,
                  min(max(min(surface.from, rise.from), least_fall), steepest), slope);
}

/// Returns the share of its velocity that a side has beyond an open edge. A slow river has at most
/// Manning's, or else the least roughness would draw it down. A level edge sets no such limit.
TERRACAST_LANE_FN Float share_beyond_edge(const Step& step, const Cells& cells, Side side,
                                          int offset) {
    if (!step.is_manning || !step.awaits_inflow) return 1.0F;
    const Float outfall = cells.ground(M::outfall, offset);
    const Float squared = mul_add(side.across, side.across, side.sideways * side.sideways);
    const Float friction = own_or(cells.ground(M::own_drag, offset), step.drag) *
                           power_for_manning(max(side.depth, M::dry)) * abs(side.across) *
                           sqrt(squared);
    const Mask is_limited = outfall > +M::least_outfall && squared < side.depth * +gravity &&
                            friction > outfall * +gravity;
    return select(is_limited, sqrt(outfall * +gravity / friction), 1.0F);
}

/// Replaces a side that lies beyond an edge by the image of the other.
TERRACAST_LANE_FN Side or_image(Side own, Mask is_void, Side other, Mask is_leaving, Float share) {
    return {select(is_void, other.depth, own.depth),
            select(is_void, select(is_leaving, share * other.across, -other.across), own.across),
            select(is_void, other.sideways, own.sideways), own.bed};
}

}  // namespace terracast::kernels::TERRACAST_LANES::momentum
TERRACAST_AFTER_LANES();
#endif
