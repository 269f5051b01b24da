// Where each cell lies on the globe, from a lattice of cells for which that is known exactly.
//
// The nodes hold vectors in Earth-fixed axes: x to longitude 0, y to 90 east, and z to the north
// pole. Unlike latitudes and bearings, these are smooth across the poles and the date line.
#pragma once

#include <array>

#include "kernels/core/grid.hpp"

namespace terracast::kernels {

struct SiteNode {
    std::array<float, 3> up;       ///< The ellipsoid's unit normal.
    std::array<float, 3> per_col;  ///< The ground vector to the next column, in metres.
    std::array<float, 3> per_row;  ///< The ground vector to the next row, in metres.
    float earth_radius;            ///< m
    float gravity;                 ///< Normal gravity at sea level, as a share of 9.80665 m/s2.
    /// The node's fractional column and row in the far terrain's DEM, if there is one.
    std::array<float, 2> in_far_terrain{};
};

/// Nodes stand on every `2^shift`th column and row, and on the last ones.
struct SiteLattice {
    GridView<const SiteNode> nodes;
    int shift = 0;
    Cell first;  ///< The cell of the first node.
    Cell last;   ///< The last column and row of the whole DEM, of which the grid may be a part.
};

}  // namespace terracast::kernels
