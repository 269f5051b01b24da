// The slope at a target cell, and the normal of the plane that receives its light.
#if defined(TERRACAST_HORIZON_TARGET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_HORIZON_TARGET_INL
#undef TERRACAST_HORIZON_TARGET_INL
#else
#define TERRACAST_HORIZON_TARGET_INL
#endif

#include "kernels/core/angles-inl.hpp"
#include "kernels/rays/ray_caster-inl.hpp"
#include "kernels/terrain/horizon.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

TERRACAST_LANE_FN Float height_beside(const RaySetup& setup, const Target& target, Cell step) {
    const Cells wanted = target.cell + in_every_lane(step);
    const Cells cell = nearest_in(setup.heights.window(), wanted);
    return gather(!(cell.col != wanted.col || cell.row != wanted.row), setup.heights.data,
                  index_in(setup.heights, cell));
}

/// The heights on opposite sides of a cell.
struct Opposites {
    Float behind;
    Float ahead;
};

/// Returns the neighbours one `step` behind and ahead of the target. One that lies beyond a wall is
/// nodata: it is steeply above or below, and the opposite one does not continue that slope.
TERRACAST_LANE_FN Opposites neighbours(const RaySetup& setup, const Target& target, Float centre,
                                       Cell step) {
    const Float behind = height_beside(setup, target, {-step.col, -step.row});
    const Float ahead = height_beside(setup, target, step);
    const Float steepest = setup.wall_tangent * metres_of(target.site, step);
    Float rise_behind = centre - behind;
    Float rise_ahead = ahead - centre;
    const Mask steep_behind = abs(rise_behind) > steepest;
    const Mask steep_ahead = abs(rise_ahead) > steepest;
    if (!any(steep_behind || steep_ahead)) return {behind, ahead};

    // With no opposite neighbour, the slope may continue beyond the steep one.
    rise_behind = select(is_known(behind), rise_behind,
                         height_beside(setup, target, {2 * step.col, 2 * step.row}) - ahead);
    rise_ahead = select(is_known(ahead), rise_ahead,
                        behind - height_beside(setup, target, {-2 * step.col, -2 * step.row}));
    const Mask continues = abs(rise_behind) > steepest && abs(rise_ahead) > steepest &&
                           rise_behind * rise_ahead > 0.0F;
    return {select(steep_behind && !continues, nodata, behind),
            select(steep_ahead && !continues, nodata, ahead)};
}

/// Horn's rise in metres per cell along one axis, from three lines of cells weighted 1, 2, 1.
class HornDifference {
public:
    TERRACAST_LANE_FN HornDifference() {}  // NOLINT: a default one lacks the instruction set.

    /// A line that lacks one end uses the difference to its middle, and one that lacks more is left
    /// out.
    TERRACAST_LANE_FN void add(float weight, Float before, Float middle, Float after) {
        const Float rise =
            select(is_nodata(before), after - middle,
                   select(is_nodata(after), middle - before, 0.5F * (after - before)));
        sum_ = select(is_known(rise), mul_add(weight, rise, sum_), sum_);
        weights_ = select(is_known(rise), weights_ + weight, weights_);
    }

    TERRACAST_LANE_FN Float rise() const { return sum_ / fmax(1.0F, weights_); }

private:
    Float sum_ = 0.0F;
    Float weights_ = 0.0F;
};

/// Converts a rise per column and per row to one per metre.
TERRACAST_LANE_FN EastNorth per_metre(const Site& site, Offsets rise) {
    return {mul_add(rise.col, site.cols_per_metre.east, rise.row * site.rows_per_metre.east),
            mul_add(rise.col, site.cols_per_metre.north, rise.row * site.rows_per_metre.north)};
}

/// Returns the ground's gradient, which points upslope. Its length is the slope's tangent.
TERRACAST_LANE_FN EastNorth gradient_at(const RaySetup& setup, const Target& target) {
    // The cells are named row by row:  a b c / d e f / g h i.
    const Float e = height_beside(setup, target, {0, 0});
    const auto [a, i] = neighbours(setup, target, e, {1, 1});
    const auto [b, h] = neighbours(setup, target, e, {0, 1});
    const auto [c, g] = neighbours(setup, target, e, {-1, 1});
    const auto [d, f] = neighbours(setup, target, e, {1, 0});
    HornDifference along_rows;
    along_rows.add(1, a, b, c);
    along_rows.add(2, d, e, f);
    along_rows.add(1, g, h, i);
    HornDifference along_cols;
    along_cols.add(1, a, d, g);
    along_cols.add(2, b, e, h);
    along_cols.add(1, c, f, i);
    return per_metre(target.site, {along_rows.rise(), along_cols.rise()});
}

TERRACAST_LANE_FN Directions normal_of(const Receiver& receiver, const RaySetup& setup,
                                       const Target& target) {
    if (receiver.is_wall) {
        const EastNorth inwards = per_metre(target.site, target.uphill);
        const Float to_unit = -1.0F / sqrt(dot(inwards, inwards));
        return {{inwards.east * to_unit, inwards.north * to_unit}, 0.0F};
    }
    if (!receiver.follows_ground) return in_every_lane(receiver.normal);
    const EastNorth gradient = gradient_at(setup, target);
    const Float up = 1.0F / sqrt(1.0F + dot(gradient, gradient));
    return {{-gradient.east * up, -gradient.north * up}, up};
}

/// Returns the tangent of the elevation of a receiver's own plane, along an azimuth. `facing` is
/// the component of its normal along that azimuth. A wall hides all that is behind it.
TERRACAST_LANE_FN Float plane_tangent(const Directions& normal, Float facing) {
    return -facing * (1.0F / fmax(1e-7F, normal.up));
}

/// Returns one azimuth's term of the tilted sky view: how much of an even sky's light comes from
/// above an elevation, given as a tangent that is not below the receiver's plane.
TERRACAST_LANE_FN Float view_above(Float tangent, Float facing, Float normal_up) {
    const Float cosine_squared = reciprocal(mul_add(tangent, tangent, 1.0F));
    const Float to_zenith = right_angle - elevation_of(tangent, 1.0F);
    return mul_add(facing, to_zenith - tangent * cosine_squared, normal_up * cosine_squared);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
