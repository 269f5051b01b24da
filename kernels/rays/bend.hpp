// How geodesics curve on a grid, around one place.
//
// The geodesic that ends at the offset d, in columns and rows, sets out with the velocity
//
//     v = d + Q(d) + C(d)
//
// in cells for its whole length. Q is quadratic in d and C cubic: this is the Taylor series of the
// logarithmic map, so the ground metric turns v into the true azimuth and distance. For a line of
// the length L that turns by the angle a on the grid, the path errs by about L a^3 / 30.
#pragma once

#include <array>

#include "kernels/core/ground_metric.hpp"

namespace terracast::kernels {

/// The series Q + C around one place, and the line lengths for which it is valid.
struct Bend {
    /// The coefficients of c^2, c r, r^2, c^3, c^2 r, c r^2 and r^3, for c columns and r rows.
    using Terms = std::array<float, 7>;

    Terms col{};
    Terms row{};
    /// Up to this length, a straight line on the grid is as good as the geodesic.
    float straight_metres = infinity;
    /// Up to this length, the series errs by under 1/16 of a cell or under 2 m. Longer lines are
    /// split, as long_line-inl.hpp says.
    float longest_metres = infinity;
    /// Up to this length, the series is accurate enough for reach_of() and bulge_within().
    float bounded_metres = infinity;

    /// Returns the Bend of a place that no series describes, such as a pole in a geographic CRS.
    static constexpr Bend singular() {
        return {.straight_metres = 0, .longest_metres = 0, .bounded_metres = 0};
    }

    /// Returns the most columns and rows that a geodesic of length `metres` reaches from its start.
    GridOffset reach_of(double metres, const GroundMetric& metric) const;

    /// Returns the most columns and rows by which a geodesic that ends within `reach`
    /// leaves its chord.
    Cell bulge_within(GridOffset reach) const;
};

/// A Bend at every `2^shift`th column and row. Each cell takes the nearest.
struct BendLattice {
    GridView<const Bend> nodes;  ///< Null if all lines are straight.
    int shift = 0;
    Cell first;  ///< The cell of the first node.
};

}  // namespace terracast::kernels
