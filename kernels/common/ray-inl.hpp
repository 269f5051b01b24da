// A straight line across the grid, and the places where it crosses rows and columns of centres.
//
// A ray takes steps of one cell along its major axis, and moves `rise / run` of a cell across with
// each. Its position is kept in whole numbers, so it passes through a centre exactly when the true
// line does, and a turned or mirrored grid gives the same bits.
#if defined(TERRACAST_RAY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_RAY_INL
#undef TERRACAST_RAY_INL
#else
#define TERRACAST_RAY_INL
#endif

#include "kernels/common/lanes-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

struct Ray {
    Cells origin;
    Cells along;      ///< One cell along the major axis.
    Cells across;     ///< One cell along the minor axis, to the side that the ray drifts to.
    Int run;          ///< The ray aims at the cell `run` along and `rise` across;
    Int rise;         ///< 0 <= rise <= run.
    Int last_step;    ///< Where it ends, which may be short of its aim,
    Int last_offset;  ///< and the farthest cell across that it needs. Both must be in the grid.
};

/// The ray over the ground strictly between two cells, or an empty one where not wanted.
TERRACAST_LANE_FN Ray ray_between(Cells from, Cells to, Mask wanted) {
    const Cells offset = to - from;
    const Int cols = abs(offset.col);
    const Int rows = abs(offset.row);
    const Mask by_row = rows > cols;
    const Int run = max(max(cols, rows), Int{1});
    return {.origin = from,
            .along = {select(by_row, 0, sign(offset.col)), select(by_row, sign(offset.row), 0)},
            .across = {select(by_row, sign(offset.col), 0), select(by_row, 0, sign(offset.row))},
            .run = run,
            .rise = min(cols, rows),
            .last_step = select(wanted, run - 1, 0),
            .last_offset = min(cols, rows)};
}

TERRACAST_LANE_FN Cells cell_at(const Ray& ray, Int along, Int across) {
    return {ray.origin.col + along * ray.along.col + across * ray.across.col,
            ray.origin.row + along * ray.along.row + across * ray.across.row};
}

/// How far across a ray is: `cells + remainder / run`, with 0 <= remainder < run.
struct Drift {
    Int cells;
    Int remainder;
};

TERRACAST_LANE_FN Drift drift_at(const Ray& ray, Int step) {
    // The estimate is off by one at most, so the remainder is small even where its terms wrap.
    const Int cells = truncated(to_float(step) * (to_float(ray.rise) / to_float(ray.run)));
    const Int remainder =
        wrapping_difference(wrapping_product(step, ray.rise), wrapping_product(cells, ray.run));
    const Int error = select(remainder < 0, Int{-1}, select(remainder >= ray.run, Int{1}, Int{0}));
    return {cells + error, remainder - error * ray.run};
}

/// A ray's crossing of the `index`th row or column, of `span` on the way to its aim. The ground
/// there is `base + (beside - base) * weight / span`: nodata if it needs a nodata cell.
/// The counts are left undivided, which keeps a plane exactly flat.
struct Crossing {
    Float base;
    Float beside;
    Float weight;
    Float index;
    Float span;
    Float inverse_span;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
