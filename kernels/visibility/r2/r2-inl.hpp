// One R2 line in each lane, with its running horizon.
#if defined(TERRACAST_VIEWSHED_R2_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_VIEWSHED_R2_INL
#undef TERRACAST_VIEWSHED_R2_INL
#else
#define TERRACAST_VIEWSHED_R2_INL
#endif

#include "kernels/visibility/r2/r2.hpp"
#include "kernels/visibility/target-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

TERRACAST_LANE_FN Cells cells_from_observer(Octant octant, Int step, Int offset) {
    return {step * octant.along.col + offset * octant.across.col,
            step * octant.along.row + offset * octant.across.row};
}

TERRACAST_LANE_FN Cells cell_in_octant(const Scene& scene, Octant octant, Int step, Int offset) {
    return in_every_lane(scene.observer) + cells_from_observer(octant, step, offset);
}

/// A step's index and the values derived from it, shared by all lines. It has no default
/// initialisers, which CUDA shared memory forbids.
struct alignas(16) Step {
    float count;
    float square;
    float inverse;
    float half;

    TERRACAST_LANE_FN static Step number(int index) {
        const auto count = static_cast<float>(index);
        return {count, count * count, 1 / count, count / 2};
    }
};

/// One R2 line per lane, starting on the observer's cell. Heights come from a Row, the cells across
/// one step: `row(offset, shift)` is the height at `offset + shift`, and nodata off the grid.
class RadialLine {
public:
    TERRACAST_LANE_FN RadialLine(const Scene& scene, Octant octant, Int line)
        : reach_(static_cast<float>(scene.reach)),
          inverse_reach_(1 / reach_),
          line_(to_float(min(line, Int{scene.reach}))),
          drop_per_square_step_(
              drop_at(scene, bearing_along(
                                 scene, to_float(cells_from_observer(octant, scene.reach, line)))) *
              (inverse_reach_ * inverse_reach_)) {}

    TERRACAST_LANE_FN void advance() {
        remainder_ = remainder_ + line_;
        const Mask moved_across = remainder_ >= reach_;
        remainder_ = select(moved_across, remainder_ - reach_, remainder_);
        offset_ = select(moved_across, offset_ + 1, offset_);
    }

    /// The offset of the inner of the two cells between whose centres the line passes.
    TERRACAST_LANE_FN Int inner_cell() const { return offset_; }

    /// True if no other line passes closer to the inner (or outer) cell's centre. Lines are `step /
    /// reach` cells apart.
    TERRACAST_LANE_FN Mask owns_inner(Step step) const { return remainder_ <= step.half; }
    TERRACAST_LANE_FN Mask owns_outer(Step step) const { return remainder_ > reach_ - step.half; }

    /// Updates the horizon with the crossing at `step`, and returns the required height there.
    template <bool screened, class SurfaceRow, class GroundRow>
    TERRACAST_LANE_FN Float cross(const Scene& scene, Step step, const SurfaceRow& surface,
                                  const GroundRow& ground) {
        const Float blocker = interpolated(scene, surface);
        Float target = screened ? interpolated(scene, ground) : blocker;
        if (any(is_nodata(target))) {
            target = select(is_nodata(target), extrapolated(scene, ground), target);
        }

        const Float below_eye = mul_add(drop_per_square_step_, step.square, scene.eye_height);
        const Float above_eye = target - below_eye;
        const Float required =
            mul_add(horizon_, step.count, -mul_add(abs(above_eye), grazing, above_eye));
        horizon_ = fmax(horizon_, (blocker - below_eye) * step.inverse);
        return fmax(0.0F, required);
    }

private:
    TERRACAST_LANE_FN Mask past_half() const { return remainder_ > reach_ / 2; }

    /// Metres above the observer's ground, at `weight / reach` of the way from `base` to `beside`.
    TERRACAST_LANE_FN Float between(const Scene& scene, Float base, Float beside,
                                    Float weight) const {
        return mul_add(base - scene.observer_ground, reach_, weight * (beside - base)) *
               inverse_reach_;
    }

    template <class Row>
    TERRACAST_LANE_FN Float interpolated(const Scene& scene, const Row& row) const {
        const Float base = row(offset_, 0);
        return between(scene, base, select(remainder_ > 0.0F, row(offset_, 1), base), remainder_);
    }

    /// Extrapolates the nearest cell's slope to a crossing beside nodata or the grid's edge. Using
    /// that cell's height alone would hide the edge of a tilted plane.
    template <class Row>
    TERRACAST_LANE_FN Float extrapolated(const Scene& scene, const Row& row) const {
        const Float nearest = select(past_half(), row(offset_, 1), row(offset_, 0));
        const Float behind = select(past_half(), row(offset_, 2), row(offset_, -1));
        return between(scene, nearest, select(is_known(behind), behind, nearest),
                       select(past_half(), remainder_ - reach_, -remainder_));
    }

    float reach_;
    float inverse_reach_;
    Float line_;
    Float drop_per_square_step_;
    Int offset_ = 0;  ///< The line is `offset + remainder / reach` cells across.
    Float remainder_ = 0.0F;
    Float horizon_ = -infinity;  ///< The steepest slope so far, in metres per step.
};

/// Returns a cell's required height, raised to the top of the cell's own screening, or nodata if
/// the cell is out of view.
template <bool long_lines>
TERRACAST_LANE_FN Float if_in_view(const Scene& scene, Cells cell, Float ground, Float surface,
                                   Float required_height) {
    const Mask is_judged = scene.view.is_whole
                               ? is_known(ground)
                               : in_view(scene, course_to<long_lines>(scene, cell).bearing, ground);
    return select(is_judged, fmax(required_height, surface - ground), nodata);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
