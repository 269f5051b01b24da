// The grid on which objects keep their shape, and their side of the sun.
#pragma once

#include "engine/geodesy/georeference.hpp"

namespace terracast::detection {

struct SquareGrid {
    Georeference grid;
    double cell_size = 1;  ///< In metres, at the middle
    bool is_own = true;
};

/// Returns a grid in the raster's CRS whose rows run down the map, and whose cells are square on
/// the ground at its middle. That is the raster's own if it is such a one, and no `cell_size` is
/// given. Warns if the scale changes much across it.
SquareGrid square_grid_for(const Georeference& raster, std::optional<double> cell_size,
                           const Warn& warn);

}  // namespace terracast::detection
