// A short, straight piece of a line across the grid, and the places where it meets the surface.
//
// A stretch is seen in a frame of its own. It takes steps of one cell along its major axis, and
// moves `rise / run` of a cell along its minor axis with each. Both axes count in the direction of
// travel, so a turned or mirrored grid gives the same bits.
#if defined(TERRACAST_STRETCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_STRETCH_INL
#undef TERRACAST_STRETCH_INL
#else
#define TERRACAST_STRETCH_INL
#endif

#include <cstdint>

#include "kernels/core/lanes-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// The major and minor axes of a direction on the grid. It moves faster along the major one.
struct Frame {
    Mask by_row;  ///< Whether the steps go from row to row.
    Int along_sign;
    Int across_sign;

    TERRACAST_LANE_FN static Frame of(Offsets direction) {
        const Mask by_row = abs(direction.row) > abs(direction.col);
        return {by_row, select(select(by_row, direction.row, direction.col) < 0.0F, -1, Int{1}),
                select(select(by_row, direction.col, direction.row) < 0.0F, -1, Int{1})};
    }

    TERRACAST_LANE_FN Int along(Cells way) const {
        return along_sign * select(by_row, way.row, way.col);
    }
    TERRACAST_LANE_FN Int across(Cells way) const {
        return across_sign * select(by_row, way.col, way.row);
    }
    TERRACAST_LANE_FN Float along(Offsets way) const {
        return to_float(along_sign) * select(by_row, way.row, way.col);
    }
    TERRACAST_LANE_FN Float across(Offsets way) const {
        return to_float(across_sign) * select(by_row, way.col, way.row);
    }

    /// Converts from this frame back to the grid's columns and rows.
    TERRACAST_LANE_FN Cells cells(Int along, Int across) const {
        const Int major = along_sign * along;
        const Int minor = across_sign * across;
        return {select(by_row, minor, major), select(by_row, major, minor)};
    }
    TERRACAST_LANE_FN Offsets offsets(Float along, Float across) const {
        const Float major = to_float(along_sign) * along;
        const Float minor = to_float(across_sign) * across;
        return {select(by_row, minor, major), select(by_row, major, minor)};
    }
};

/// One of a stretch's axes. The stretch crosses the `n`th line of centres from its corner at the
/// share `(index + n) / span` of the whole sight line.
struct Axis {
    Float index;
    Float span;  ///< The stretch's run or rise.
    Float inverse_span;
};

struct Stretch {
    Frame frame;
    Cells corner;  ///< A cell at step 0, within two cells of the stretch. It may be off the grid.
    Axis major;
    Axis minor;
    Float slope;      ///< Rise over run, from 0 to 1.
    Float remainder;  ///< At step 0, the stretch is `remainder / run` cells across from its corner.
    Float from;       ///< Crossings count only after this step.
    Float to;         ///< Crossings count only up to and including this step.
};

/// A sloping height bound around a point of a line. Ground under it cannot affect a RayVisitor.
struct Ceiling {
    Float height;
    Float slope;  ///< The bound's rise, in metres over the whole line.

    /// Returns a ceiling `metres` above `datum`, lowered to allow for the rounding of the sum.
    TERRACAST_LANE_FN static Ceiling above(Float datum, Float metres, Float slope) {
        return {mul_add(abs(datum), -0x1p-22F, datum) + metres, slope};
    }

    TERRACAST_LANE_FN Float lowest_within(Float share) const {
        return mul_add(-abs(slope), share, height);
    }
};

/// A point where a line crosses between two cell centres. The ground there is `base + (beside -
/// base) * weight / span`, at the fraction `index / span` of the line. It is nodata if it needs
/// a nodata cell, or if there is no crossing. The counts are left undivided, which keeps a
/// plane exactly flat.
struct Crossing {
    enum class Kind : std::uint8_t { major, minor, diagonal };

    Kind kind;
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
