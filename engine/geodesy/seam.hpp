// Grids that go once around the globe, whose last column lies beside their first.
//
// Windows of such a grid may reach beyond its sides, where its columns repeat.
#pragma once

#include <vector>

#include "engine/geodesy/georeference.hpp"

namespace terracast {

/// After how many columns the places repeat, or 0 if the grid does not go around the globe. It is
/// one less than the grid's width where the antimeridian has a column at either side.
int period_of(const Georeference& grid);

/// Part of a window that lies on one side of the seam.
struct SeamSide {
    Window in_window;  ///< With the window's own column numbers,
    Window on_grid;    ///< and the same cells among the grid's.
};

/// From west to east. The window reaches at most one period beyond either side of the grid.
std::vector<SeamSide> sides_of(Window window, int cols, int period);

/// The cells of `window` that exist: on the grid, or up to half a turn and a margin beyond a seam.
Window within_grid(Window window, Window grid, int period);

}  // namespace terracast
