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

struct Bend {
    /// The factors on c^2, c r and r^2, and then on c^3, c^2 r, c r^2 and r^3.
    using Terms = std::array<float, 7>;

    Terms col{};
    Terms row{};
    /// Up to this length, a straight line on the grid is as good as the geodesic.
    float straight_metres = infinity;
    /// Up to this length, the series errs by under 1/16 of a cell or under 2 m. Longer lines are
    /// split, as long_line-inl.hpp says.
    float longest_metres = infinity;
    /// Up to this length, it is good enough for the two bounds below.
    float bounded_metres = infinity;

    /// For a place that no series describes, such as a pole on a grid in degrees.
    static constexpr Bend singular() {
        return {.straight_metres = 0, .longest_metres = 0, .bounded_metres = 0};
    }

    /// How many columns and rows at most the geodesics of that length reach from their start.
    GridOffset reach_of(double metres, const GroundMetric& metric) const;

    /// How many columns and rows at most the geodesics to such offsets leave their chords by.
    Cell bulge_within(GridOffset reach) const;
};

/// A Bend at every `2^shift`th column and row. Each cell takes the nearest.
struct BendLattice {
    GridView<const Bend> nodes;  ///< None if all lines are straight.
    int shift = 0;
    Cell first;  ///< The cell of the first node.
};

}  // namespace terracast::kernels
