// A RayCaster's target: the cell or point from which rays are cast.
#if defined(TERRACAST_RAY_CASTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_RAY_CASTER_INL
#undef TERRACAST_RAY_CASTER_INL
#else
#define TERRACAST_RAY_CASTER_INL
#endif

#include "kernels/rays/ray_caster.hpp"
#include "kernels/rays/site-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

struct Target {
    Cells cell;      ///< The cell in the grid of heights. Valid only where `ground` is known.
    Offsets offset;  ///< The offset from the cell's centre.
    /// The ground height. Nodata also in lanes with no cell, and for cells off the globe.
    Float ground;
    Site site;
    Offsets uphill{0.0F, 0.0F};  ///< See Shift::uphill.
};

TERRACAST_LANE_FN Target target_at(const RaySetup& setup, Strip strip) {
    const Int col = cols_of(strip);
    const Mask has_cell = col < setup.results().cols;
    Cells cell{col + setup.targets.col, strip.first.row + setup.targets.row};
    Offsets offset{0.0F, 0.0F};
    Float rise = 0.0F;
    Offsets uphill{0.0F, 0.0F};
    if (setup.listed) {
        const Int index = select(has_cell, col, 0);
        cell = {truncated(gather(setup.listed.row(0), index)),
                truncated(gather(setup.listed.row(1), index))};
        offset = {gather(setup.listed.row(2), index), gather(setup.listed.row(3), index)};
        rise = gather(setup.listed.row(4), index);
        uphill = {gather(setup.listed.row(5), index), gather(setup.listed.row(6), index)};
    }
    const Cells inside = nearest_in(setup.targets, cell);
    const Site site = site_at(setup.sites, inside, offset);
    const Mask on_globe = abs(site.cols_per_metre.east + site.rows_per_metre.north) < infinity;
    return {
        cell, offset,
        gather(has_cell && on_globe, setup.heights.data, index_in(setup.heights, inside)) + rise,
        site, uphill};
}

/// A unit vector in each lane.
struct Directions {
    EastNorth level;
    Float up;
};

TERRACAST_LANE_FN Directions in_every_lane(Direction direction) {
    return {{direction.east, direction.north}, direction.up};
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
