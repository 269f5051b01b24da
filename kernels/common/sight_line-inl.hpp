// The terrain sight line: one march along a ray, for every tool that looks across the ground.
//
// The surface is that of Franklin, Ray and Mehta 1994. Heights stand at cell centres. A ray is
// tested wherever it crosses a row or a column of centres, and the ground there is interpolated
// between the two centres beside the crossing. A crossing that needs a nodata cell blocks nothing.
//
// What is sought along the ray is up to a Sight, which keeps some highest value so far:
//
//   Mask meet(Crossing)                       takes a crossing in; true where it raised the value
//   Mask may_rise(top, middle, half_length)   could ground as high as `top` raise it, anywhere in
//                                             that stretch? Both are shares of the ray's run
//   Mask settled()                            true where the rest of the ray no longer matters
//
// If may_rise() never errs towards "no", the result is that of meeting every crossing.
#if defined(TERRACAST_SIGHT_LINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_SIGHT_LINE_INL
#undef TERRACAST_SIGHT_LINE_INL
#else
#define TERRACAST_SIGHT_LINE_INL
#endif

#include "kernels/common/maxima.hpp"
#include "kernels/common/ray-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Passes over the stretch that starts at step `first`, or else goes through it in parts.
template <int level, class Marcher>
TERRACAST_LANE_FN void cross(Marcher& marcher, int first) {
    if (!any(marcher.template may_matter<level>(first))) return;
    if constexpr (level == 0) {
        marcher.walk_stretch(first);
    } else {
        const int end = first + stretch_steps(level);
        TERRACAST_DO_NOT_UNROLL
        for (int part = first; part < end && marcher.reaches(part);
             part += stretch_steps(level - 1)) {
            cross<level - 1>(marcher, part);
        }
    }
}

template <class Marcher>
TERRACAST_LANE_FN Int run_march(Marcher marcher) {
    marcher.walk_likely_blocker();
    TERRACAST_DO_NOT_UNROLL
    for (int first = 1; marcher.reaches(first); first += stretch_steps(maxima_levels - 1)) {
        cross<maxima_levels - 1>(marcher, first);
    }
    return marcher.blocker();
}

/// Reads the ground for each lane on its own, so the lanes' rays may lie anyhow.
template <class Sight>
class March {
public:
    TERRACAST_LANE_FN March(const Terrain& terrain, const Ray& ray, Sight& sight, Int blocker)
        : terrain_(terrain),
          ray_(ray),
          sight_(sight),
          run_(to_float(ray.run)),
          rise_(to_float(ray.rise)),
          inverse_run_(reciprocal(run_)),
          inverse_rise_(reciprocal(rise_)),
          lag_per_step_((run_ - rise_) / run_),
          last_step_(ray.last_step),
          blocker_(to_float(blocker)) {}

    TERRACAST_LANE_FN bool reaches(int step) const { return any(step <= last_step_); }
    TERRACAST_LANE_FN Int blocker() const { return truncated(blocker_); }

    TERRACAST_LANE_FN void walk_likely_blocker() {
        walk<1>(max(min(blocker(), last_step_), Int{1}));
    }
    TERRACAST_LANE_FN void walk_stretch(int first) { walk<stretch_steps(0)>(first); }

    template <int level>
    TERRACAST_LANE_FN Mask may_matter(int first) const {
        // The drift rounded up, found as the lag behind the diagonal. A stretch fills its widened
        // block only near the diagonal, and there this form has no rounding error to speak of.
        const Int along = min(Int{middle_of<level>(first)}, last_step_);
        const Int across =
            min(along - truncated(to_float(along) * lag_per_step_), ray_.last_offset);
        const Cells cell = cell_at(ray_, along, across);
        const Cells block{cell.col >> block_shift(level), cell.row >> block_shift(level)};

        const GridView<const float> maxima = terrain_.maxima[level];
        return may_rise<level>(first,
                               gather(first <= last_step_, maxima.data, index_in(maxima, block)));
    }

protected:
    /// The first step's crossings begin just after the step before it.
    template <int level>
    TERRACAST_LANE_FN static int middle_of(int first) {
        return first - 1 + stretch_steps(level) / 2;
    }

    template <int level>
    TERRACAST_LANE_FN Mask may_rise(int first, Float top) const {
        constexpr int half = stretch_steps(level) / 2;
        return sight_.may_rise(top, static_cast<float>(middle_of<level>(first)) * inverse_run_,
                               static_cast<float>(half) * inverse_run_);
    }

    /// Meets every crossing of `count` steps from step `first`. A crossing of the minor axis lies
    /// between cells that the major axis's crossings on either side have loaded already.
    template <int count>
    TERRACAST_LANE_FN void walk(Int first) {
        const float* const heights = terrain_.heights.data;
        const Int stride_along = index_in(terrain_.heights, ray_.along);
        const Int stride_across = index_in(terrain_.heights, ray_.across);
        const Float last_step = to_float(last_step_);

        const Int start = min(first - 1, last_step_);
        const Drift drift = drift_at(ray_, start);
        Int index = index_in(terrain_.heights, cell_at(ray_, start, drift.cells));
        Float step = to_float(start);
        Float across = to_float(drift.cells);
        Float remainder = to_float(drift.remainder);
        Float beside = gather(step < last_step && remainder > 0.0F, heights, index + stride_across);

        TERRACAST_UNROLL
        for (int taken = 0; taken < count; ++taken) {
            step = step + 1.0F;
            remainder = remainder + rise_;
            const Mask live = step <= last_step;
            const Mask moved_across = live && remainder >= run_;
            remainder = select(moved_across, remainder - run_, remainder);
            across = select(moved_across, across + 1.0F, across);
            index = select(live,
                           index + select(moved_across, stride_along + stride_across, stride_along),
                           index);

            const Float behind = select(moved_across, beside, nodata);
            const Float base = gather(live, heights, index);
            beside = gather(live, heights, select(remainder > 0.0F, index + stride_across, index));

            const Mask by_minor =
                sight_.meet({base, behind, remainder, across, rise_, inverse_rise_});
            const Mask by_major = sight_.meet({base, beside, remainder, step, run_, inverse_run_});
            blocker_ = select(by_minor || by_major, step, blocker_);
        }
        last_step_ = select(sight_.settled(), 0, last_step_);
    }

    const Terrain& terrain_;
    const Ray& ray_;
    Sight& sight_;
    Float run_;
    Float rise_;
    Float inverse_run_;
    Float inverse_rise_;
    Float lag_per_step_;
    Int last_step_;
    Float blocker_;
};

/// Shows `sight` the ground along `ray`, and gives the step that last raised it.
///
/// Pass that step as `likely_blocker` with the next ray. Neighbouring rays are mostly blocked by
/// the same ridge, and meeting it first lets nearly all else be skipped. It changes no result.
template <class Sight>
TERRACAST_LANE_FN Int march(const Terrain& terrain, const Ray& ray, Sight& sight,
                            Int likely_blocker) {
    return run_march(March<Sight>(terrain, ray, sight, likely_blocker));
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
