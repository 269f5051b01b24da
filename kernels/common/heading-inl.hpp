// A ray that leaves a cell's centre in a given direction, and ends with the grid or at a range.
//
// It aims at a cell 2^22 steps away, so its direction is as exact as a float.
#if defined(TERRACAST_HEADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_HEADING_INL
#undef TERRACAST_HEADING_INL
#else
#define TERRACAST_HEADING_INL
#endif

#include "kernels/common/ray-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

inline constexpr int heading_shift = 22;
inline constexpr int heading_run = 1 << heading_shift;

/// A ray that misses a row, a column or a diagonal by no more than 2e-6 radians follows it.
/// Otherwise a rounding would take it off the grid's edge, or make it need a nodata cell.
inline constexpr int heading_slack = 8;

struct Heading {
    Ray ray;
    Float steps_per_metre;
    Float steps_in_range;
    Int room_along;  ///< Steps to the grid's edge, or none if the ray is not wanted.
};

/// The most steps after which the ray has drifted no more than `room` cells, up to `most`.
TERRACAST_LANE_FN Int steps_within(Int room, Int rise, Int most) {
    const Float exit = to_float(room) * static_cast<float>(heading_run) / to_float(rise);
    const Mask sooner = exit < to_float(most + 2);
    // As in drift_at(), the estimate is off by one at most.
    const Int steps = truncated(select(sooner, exit, 0.0F));
    const Int spare =
        wrapping_difference(wrapping_product(room, heading_run), wrapping_product(steps, rise));
    const Int error = select(spare < 0, Int{-1}, select(spare >= rise, Int{1}, Int{0}));
    return select(sooner, min(steps + error, most), most);
}

/// For a direction that covers `cols` and `rows` in a ground metre. Where it is wanted, `origin`
/// must be in the grid.
TERRACAST_LANE_FN Heading heading_from(Window grid, Cells origin, Float cols, Float rows,
                                       float range, Mask wanted) {
    constexpr auto run = static_cast<float>(heading_run);
    const Mask by_row = abs(rows) > abs(cols) * (1 + heading_slack / run);
    const Float major = select(by_row, rows, cols);
    const Float minor = select(by_row, cols, rows);
    const Int nearest = truncated(clamped(mul_add(abs(minor / major), run, 0.5F), 0, run));
    const Int rise =
        select(nearest <= heading_slack, Int{0},
               select(nearest >= heading_run - heading_slack, Int{heading_run}, nearest));

    const Mask backwards = major < 0.0F;
    const Mask drifts_back = minor < 0.0F && rise > 0;
    const Int along = select(backwards, Int{-1}, Int{1});
    const Int across = select(drifts_back, Int{-1}, Int{1});
    const Cells to_end = in_every_lane({grid.cols - 1, grid.rows - 1}) - origin;
    const Int room_along = select(wanted,
                                  select(backwards, select(by_row, origin.row, origin.col),
                                         select(by_row, to_end.row, to_end.col)),
                                  Int{0});
    const Int room_across = select(drifts_back, select(by_row, origin.col, origin.row),
                                   select(by_row, to_end.col, to_end.row));

    // A crossing at exactly the range counts.
    const Float steps_in_range = clamped(abs(major) * (range * (1 + 1e-6F)), 0, run);
    const Int most = min(room_along, truncated(steps_in_range));
    return {.ray = {.origin = origin,
                    .along = {select(by_row, 0, along), select(by_row, along, 0)},
                    .across = {select(by_row, across, 0), select(by_row, 0, across)},
                    .run = heading_run,
                    .rise = rise,
                    .last_step = select(wanted, steps_within(room_across, rise, most), 0),
                    .last_offset = room_across},
            .steps_per_metre = abs(major),
            .steps_in_range = steps_in_range,
            .room_along = room_along};
}

/// A march ends on a whole step. One crossing of the minor axis may lie between there and the
/// side of the grid, or the range.
template <class Sight>
TERRACAST_LANE_FN void meet_last_crossing(GridView<const float> heights, const Heading& heading,
                                          Sight& sight) {
    const Ray& ray = heading.ray;
    const Int step = ray.last_step + 1;
    const Drift drift = drift_at(ray, step);
    const Float rise = to_float(ray.rise);
    const Float weight = to_float(drift.remainder);
    const Mask crosses = step <= heading.room_along && drift.cells <= ray.last_offset &&
                         weight < rise &&
                         (to_float(step) - heading.steps_in_range) * rise <= weight;
    if (!any(crosses)) return;
    const Int index = index_in(heights, cell_at(ray, step, drift.cells));
    sight.meet({gather(crosses, heights.data, index),
                gather(crosses, heights.data, index - index_in(heights, ray.along)), weight,
                to_float(drift.cells), rise, reciprocal(rise)});
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
