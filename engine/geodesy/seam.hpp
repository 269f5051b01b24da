// Grids that go once around the globe, whose last column lies beside their first.
//
// Windows of such a grid may reach beyond its sides, where its columns repeat.
#pragma once

#include <vector>

#include "engine/geodesy/georeference.hpp"

namespace terracast {

/// Returns the number of columns in 360 degrees, or 0 if the grid does not go around the globe. It
/// is one less than the grid's width if the antimeridian has a column at either side.
int period_of(const Georeference& grid);

/// Part of a window that lies on one side of the seam.
struct SeamSide {
    Window in_window;  ///< The cells in the window's column numbers.
    Window on_grid;    ///< The same cells in the grid's column numbers.
};

/// Splits a window at the seam, and returns the pieces from west to east. The window may reach at
/// most one period beyond either side of the grid.
std::vector<SeamSide> sides_of(Window window, int cols, int period);

/// Clips `window` to the grid or, if the grid wraps, to half a period and a margin
/// beyond its sides.
Window within_grid(Window window, Window grid, int period);

}  // namespace terracast
