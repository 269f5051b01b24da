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
};

TERRACAST_LANE_FN Target target_at(const Land& land, Strip strip) {
    const Int col = cols_of(strip);
    const Mask has_cell = col < land.results().cols;
    Cells cell{col + land.targets.col, strip.first.row + land.targets.row};
    Offsets offset{0.0F, 0.0F};
    Float rise = 0.0F;
    if (land.listed) {
        const Int index = select(has_cell, col, 0);
        cell = {truncated(gather(land.listed.row(0), index)),
                truncated(gather(land.listed.row(1), index))};
        offset = {gather(land.listed.row(2), index), gather(land.listed.row(3), index)};
        rise = gather(land.listed.row(4), index);
    }
    const Cells inside = nearest_in(land.targets, cell);
    const Site site = site_at(land.sites, inside, offset);
    const Mask on_globe = abs(site.cols_per_metre.east + site.rows_per_metre.north) < infinity;
    return {cell, offset,
            gather(has_cell && on_globe, land.heights.data, index_in(land.heights, inside)) + rise,
            site};
}

/// A unit vector in each lane.
struct Directions {
    Level level;
    Float up;
};

TERRACAST_LANE_FN Directions in_every_lane(Direction direction) {
    return {{direction.east, direction.north}, direction.up};
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
