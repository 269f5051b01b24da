#pragma once

#include "engine/geodesy/georeference.hpp"
#include "tests/reference/geodesic.hpp"

namespace terracast::test {

/// The reference's view of a grid that is on the globe. It serves one thread at a time.
reference::Earth earth_under(const Georeference& grid);

/// A square grid in degrees about 42 N, whose middle cell is that many metres square.
Georeference grid_in_degrees(int side, double cell_size);

inline reference::Heights reference_heights(GridView<const float> grid) {
    return {grid.cols, grid.rows, {grid.data, grid.data + grid.size()}};
}

}  // namespace terracast::test
