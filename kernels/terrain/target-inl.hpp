// The slope at a target cell, and the normal of the plane that receives its light.
#if defined(TERRACAST_HORIZON_TARGET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_HORIZON_TARGET_INL
#undef TERRACAST_HORIZON_TARGET_INL
#else
#define TERRACAST_HORIZON_TARGET_INL
#endif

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

/// Returns Horn's rise in metres per cell along `axis`, from three lines of cells weighted 1,
/// 2, 1. A line that lacks one end uses the difference to its middle, and one that lacks more
/// is left out.
TERRACAST_LANE_FN Float horn_difference(const RaySetup& setup, const Target& target, Cell axis) {
    Float sum = 0.0F;
    Float weights = 0.0F;
    TERRACAST_UNROLL
    for (int side = -1; side <= 1; ++side) {
        const Cell line{side * axis.row, side * axis.col};
        const Float before =
            height_beside(setup, target, {line.col - axis.col, line.row - axis.row});
        const Float middle = height_beside(setup, target, line);
        const Float after =
            height_beside(setup, target, {line.col + axis.col, line.row + axis.row});
        const Float rise =
            select(is_nodata(before), after - middle,
                   select(is_nodata(after), middle - before, 0.5F * (after - before)));
        const float weight = side == 0 ? 2 : 1;
        sum = select(is_known(rise), mul_add(weight, rise, sum), sum);
        weights = select(is_known(rise), weights + weight, weights);
    }
    return sum / fmax(1.0F, weights);
}

/// Returns the ground's gradient, which points upslope. Its length is the slope's tangent.
TERRACAST_LANE_FN EastNorth gradient_at(const RaySetup& setup, const Target& target) {
    const Float per_col = horn_difference(setup, target, {1, 0});
    const Float per_row = horn_difference(setup, target, {0, 1});
    const Site& site = target.site;
    return {mul_add(per_col, site.cols_per_metre.east, per_row * site.rows_per_metre.east),
            mul_add(per_col, site.cols_per_metre.north, per_row * site.rows_per_metre.north)};
}

TERRACAST_LANE_FN Directions normal_of(const Receiver& receiver, const RaySetup& setup,
                                       const Target& target) {
    if (!receiver.follows_ground) return in_every_lane(receiver.normal);
    const EastNorth gradient = gradient_at(setup, target);
    const Float up = 1.0F / sqrt(1.0F + dot(gradient, gradient));
    return {{-gradient.east * up, -gradient.north * up}, up};
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
