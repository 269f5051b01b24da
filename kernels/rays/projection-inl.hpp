// Converts between grid positions and the globe, using the tables of projection.hpp.
#if defined(TERRACAST_PROJECTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_PROJECTION_INL
#undef TERRACAST_PROJECTION_INL
#else
#define TERRACAST_PROJECTION_INL
#endif

#include <cstddef>

#include "kernels/rays/projection.hpp"
#include "kernels/rays/straight_line-inl.hpp"
#include "kernels/rays/vector-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Evaluates at `x` the cubic through four values at 0, 1, 2 and 3. Newton's form rounds
/// only their differences.
TERRACAST_LANE_FN Float cubic_through(Float a, Float b, Float c, Float d, Float x) {
    const Float second = (c - b) - (b - a);
    const Float third = ((d - c) - (c - b)) - second;
    const Float bend = mul_add((x - 2.0F) * (1.0F / 3), third, second);
    return mul_add(x, mul_add((x - 1.0F) * 0.5F, bend, b - a), a);
}

/// Bicubic interpolation at one position, in tables that are stacked vertically in one grid.
class Bicubic {
public:
    /// Interpolates at `node` plus `way`. The two are separate so that a small `way`
    /// keeps its precision.
    TERRACAST_LANE_FN Bicubic(GridView<const float> tables, int count, Cell node, Offsets way)
        : values_(tables.data), cols_(tables.cols), size_(tables.cols * (tables.rows / count)) {
        const Cells before{truncated(floor(clamped(way.col, -1e6F, 1e6F))) + (node.col - 1),
                           truncated(floor(clamped(way.row, -1e6F, 1e6F))) + (node.row - 1)};
        const Cells first = nearest_in({0, 0, cols_ - 3, tables.rows / count - 3}, before);
        index_ = index_in(tables, first);
        within_ = way - to_float(first - in_every_lane(node));
    }

    /// Returns the value interpolated in `table`, or nodata more than one node beyond its edge.
    TERRACAST_LANE_FN Float value_in(int table) const {
        return if_within(cubic_through(along_row(table, 0), along_row(table, 1),
                                       along_row(table, 2), along_row(table, 3), within_.row));
    }

    /// Returns the values in tables 0 and 1 with a quarter of the reads. All rows of table 0 must
    /// be equal, and all columns of table 1.
    TERRACAST_LANE_FN Offsets separable_values() const {
        const Float second = if_within(along(values_ + size_, cols_, within_.row));
        return {select(is_known(second), along_row(0, 0), nodata), second};
    }

private:
    TERRACAST_LANE_FN Float along(const float* first, std::ptrdiff_t step, Float x) const {
        return cubic_through(gather(first, index_), gather(first + step, index_),
                             gather(first + 2 * step, index_), gather(first + 3 * step, index_), x);
    }

    TERRACAST_LANE_FN Float along_row(int table, int row) const {
        return along(values_ + (table * size_ + row * cols_), 1, within_.col);
    }

    TERRACAST_LANE_FN Float if_within(Float value) const {
        return select(abs(within_.col - 1.5F) <= 2.5F && abs(within_.row - 1.5F) <= 2.5F, value,
                      nodata);
    }

    const float* values_;
    int cols_;
    int size_;
    Int index_ = 0;
    Offsets within_{0.0F, 0.0F};
};

/// Shifts `value` by whole periods to bring it nearest to `near`.
TERRACAST_LANE_FN Float wrapped(Float value, float period, Float near) {
    if (period == 0) return value;
    return mul_add(floor((value - near) / period + 0.5F), -period, value);
}

/// The unit vector of a place on the kernel's grid.
TERRACAST_LANE_COLD_FN Vector on_globe(Projection projection, GridPoint point) {
    const Offsets cell = to_float(point.cell + in_every_lane(projection.origin));
    const auto period = static_cast<float>(projection.period);
    const Float col = wrapped(cell.col, period, (period - 1) / 2) + (point.offset.col + 0.5F);
    const Float row = cell.row + (point.offset.row + 0.5F);
    const Bicubic place(projection.inverse, 3, {},
                        {col * projection.nodes_per_col, row * projection.nodes_per_row});
    return normalized({place.value_in(0), place.value_in(1), place.value_in(2)});
}

/// The DEM's column and row at a longitude and a reduced latitude, in radians.
TERRACAST_LANE_FN Offsets on_dem(const Projection& projection, Float longitude, Float latitude) {
    constexpr int turn = Projection::nodes_per_turn;
    const Float east = (longitude - projection.middle_longitude) * Projection::nodes_per_radian;
    const Bicubic place(projection.forward, 2, {turn / 2, -projection.first_latitude},
                        {wrapped(east, turn, 0.0F), latitude * Projection::nodes_per_radian});
    if (projection.cols_per_turn > 0) return place.separable_values();
    return {place.value_in(0), place.value_in(1)};
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
