#include "engine/viewshed/pairs.hpp"

#include <GeographicLib/Math.hpp>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace terracast::visibility {

namespace {

using GeographicLib::Math;
using kernels::ViewLimits;

bool is_within_sector(const ViewLimits& limits, GroundOffset offset) {
    if (limits.sector() >= 360 || offset.length() == 0) return true;
    const double past_start =
        Math::atan2d(offset.east, offset.north) - limits.azimuth_start + ViewLimits::angle_slack;
    return std::fmod(past_start + 720, 360) <= limits.sector() + 2 * ViewLimits::angle_slack;
}

}  // namespace

bool is_within_pitch(const ViewLimits& limits, double metres_up, double metres_along) {
    const double pitch = Math::atan2d(metres_up, metres_along);
    return pitch >= limits.min_pitch - ViewLimits::angle_slack &&
           pitch <= limits.max_pitch + ViewLimits::angle_slack;
}

void for_each_pair(const Observers& observers, const Observers& targets, Progress& progress,
                   const std::function<void(const Pair&)>& take) {
    const auto col_of = [&](std::size_t target) -> double {
        return targets.point(target).cell.col;
    };
    std::vector<std::size_t> by_col(targets.size());
    std::iota(by_col.begin(), by_col.end(), 0);
    std::ranges::sort(by_col, {}, col_of);

    std::vector<Pair> found;
    for (std::size_t observer = 0; observer < observers.size(); ++observer) {
        const Cell from = observers.point(observer).cell;
        const kernels::Viewpoint& viewpoint = observers.viewpoints()[observer];
        const ViewLimits& limits = viewpoint.limits;
        // A mean is at least half of the observer's own measure.
        const double cols = viewpoint.metric.cols_within(2 * limits.max_distance);
        const double rows = viewpoint.metric.rows_within(2 * limits.max_distance);
        found.clear();
        for (const std::size_t target :
             std::span(std::ranges::lower_bound(by_col, from.col - cols, {}, col_of),
                       std::ranges::upper_bound(by_col, from.col + cols, {}, col_of))) {
            const Cell to = targets.point(target).cell;
            if (std::abs(to.row - from.row) > rows ||
                (&observers == &targets && target == observer)) {
                continue;
            }
            const GroundOffset ahead =
                viewpoint.metric.offset(to.col - from.col, to.row - from.row);
            const GroundOffset back =
                targets.viewpoints()[target].metric.offset(from.col - to.col, from.row - to.row);
            const double metres = (ahead.length() + back.length()) / 2;
            if (metres >= limits.nearest() && metres <= limits.farthest() &&
                is_within_sector(limits, ahead)) {
                found.push_back({observer, target, metres});
            }
        }
        std::ranges::sort(found, {}, &Pair::target);
        std::ranges::for_each(found, std::ref(take));
        progress.poll();
    }
}

}  // namespace terracast::visibility
