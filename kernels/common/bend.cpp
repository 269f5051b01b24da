#include "kernels/common/bend.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::kernels {

namespace {

double quadratic_bound(const Bend::Terms& terms, GridOffset reach) {
    const auto [c, r] = reach;
    return c * (c * std::abs(terms[0]) + r * std::abs(terms[1])) + r * r * std::abs(terms[2]);
}

double cubic_bound(const Bend::Terms& terms, GridOffset reach) {
    const auto [c, r] = reach;
    return c * c * (c * std::abs(terms[3]) + r * std::abs(terms[4])) +
           r * r * (c * std::abs(terms[5]) + r * std::abs(terms[6]));
}

/// An upper bound on Q + C, for any offset within that many columns and rows.
GridOffset most_within(const Bend& bend, GridOffset reach) {
    return {quadratic_bound(bend.col, reach) + cubic_bound(bend.col, reach),
            quadratic_bound(bend.row, reach) + cubic_bound(bend.row, reach)};
}

}  // namespace

GridOffset Bend::reach_of(double metres, const GroundMetric& metric) const {
    const GridOffset straight{metric.cols_within(metres), metric.rows_within(metres)};
    if (metres <= straight_metres || std::isinf(metres)) return straight;
    const double valid = std::min(1.0, valid_metres / metres);
    GridOffset reach = straight;
    for (int round = 0; round < 3; ++round) {
        const GridOffset most = most_within(*this, {valid * reach.cols, valid * reach.rows});
        reach = {straight.cols + most.cols / valid, straight.rows + most.rows / valid};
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
        return static_cast<int>(std::min<double>(std::ceil((a + b) / 4), max_grid_side));
    };
    return {cells(col, most.cols), cells(row, most.rows)};
}

}  // namespace terracast::kernels
