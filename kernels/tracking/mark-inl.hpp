// The filter and the threshold of a cell.
#if defined(TERRACAST_TRACKING_MARK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_TRACKING_MARK_INL
#undef TERRACAST_TRACKING_MARK_INL
#else
#define TERRACAST_TRACKING_MARK_INL
#endif

#include "kernels/core/lanes-inl.hpp"
#include "kernels/tracking/task.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Returns the weighted mean of `at(step)` along a row or a column. Nodata is left out, and stays.
template <class At>
TERRACAST_LANE_FN Float blurred(const float* weights, int radius, At at) {
    const Float middle = at(0);
    Float sum = weights[0] * middle;
    for (int step = 1; step <= radius; ++step) {
        sum = mul_add(weights[step], at(-step) + at(step), sum);
    }
    if (!any(is_nodata(sum) && is_known(middle))) return sum;

    Float known = 0.0F;
    Float weight = 0.0F;
    for (int step = -radius; step <= radius; ++step) {
        const Float value = at(step);
        const Float own = select(is_known(value), weights[step < 0 ? -step : step], 0.0F);
        known = mul_add(own, select(is_known(value), value, 0.0F), known);
        weight = weight + own;
    }
    return select(is_nodata(sum) && is_known(middle), known / weight, sum);
}

/// `filtered(blur)` gives the cell after one of the task's blurs.
template <class Filtered>
TERRACAST_LANE_FN Mask is_marked(const tracking::RunTask& task, Float own, Filtered filtered) {
    Float value = task.blur_count > 0 ? filtered(0) : own;
    if (task.blur_count > 1) value = value - filtered(1);
    return task.sign * value >= task.sign * task.threshold;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
