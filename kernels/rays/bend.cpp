#include "kernels/rays/bend.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::kernels {

namespace {

/// A safety factor for the terms that the series omits, which are a few per cent of its
/// value at Bend::bounded_metres.
constexpr double for_higher_orders = 1.1;

double quadratic_bound(const Bend::Terms& terms, GridOffset reach) {
    const auto [c, r] = reach;
    return c * (c * std::abs(terms[0]) + r * std::abs(terms[1])) + r * r * std::abs(terms[2]);
}

double cubic_bound(const Bend::Terms& terms, GridOffset reach) {
    const auto [c, r] = reach;
    return c * c * (c * std::abs(terms[3]) + r * std::abs(terms[4])) +
           r * r * (c * std::abs(terms[5]) + r * std::abs(terms[6]));
}

/// Returns an upper bound on Q + C for any offset within `reach`.
GridOffset most_within(const Bend& bend, GridOffset reach) {
    return {quadratic_bound(bend.col, reach) + cubic_bound(bend.col, reach),
            quadratic_bound(bend.row, reach) + cubic_bound(bend.row, reach)};
}

}  // namespace

GridOffset Bend::reach_of(double metres, const GroundMetric& metric) const {
    const GridOffset straight{metric.cols_within(metres), metric.rows_within(metres)};
    if (metres <= straight_metres || std::isinf(metres)) return straight;
    const double margin = metres > longest_metres ? for_higher_orders : 1;
    GridOffset reach = straight;
    for (int round = 0; round < 3; ++round) {
        const GridOffset most = most_within(*this, reach);
        reach = {straight.cols + margin * most.cols, straight.rows + margin * most.rows};
    }
    return reach;
}

// The path leaves its chord by t (1 - t) (A + B t), as in geodesic-inl.hpp, and t (1 - t) is at
// most 1/4. A + B t lies between A, which is Q(d) + C(d), and 2 A - Q(v).
Cell Bend::bulge_within(GridOffset reach) const {
    const GridOffset most = most_within(*this, reach);
    const GridOffset velocity{reach.cols + most.cols, reach.rows + most.rows};
    const auto cells = [&](const Terms& terms, double a) {
        const double b = cubic_bound(terms, reach) + quadratic_bound(terms, velocity) -
                         quadratic_bound(terms, reach);
        return static_cast<int>(
            std::min<double>(std::ceil(for_higher_orders * (a + b) / 4), max_grid_side));
    };
    return {cells(col, most.cols), cells(row, most.rows)};
}

}  // namespace terracast::kernels
