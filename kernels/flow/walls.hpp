// The smooth faces of barriers. A barrier raises the cells that its line touches, so at an angle to
// the grid it is a staircase, whose steps would slow a flow that runs along it. The corners of the
// steps are moved onto the smooth face, as in a method of cut cells that keeps each cell's area.
#pragma once

#include <array>
#include <span>

#include "kernels/core/grid.hpp"

namespace terracast::kernels {

/// A straight part of a barrier's line. Its ends are columns and rows from the grid's corner.
struct WallSegment {
    std::array<double, 2> start;
    std::array<double, 2> end;
};

/// The planes of Momentum::Ground from `shift_x` on, but with the shifts in columns and rows.
struct Walls {
    /// The cells around a window that decide its walls.
    static constexpr int reach = 14;

    /// `raised` says how far the barriers raise the cells of `window`, grown by `reach`.
    Walls(Window window, GridView<const float> raised, std::span<const WallSegment> segments);

    std::array<Grid<float>, 2> shift;

    Grid<float> height;
};

}  // namespace terracast::kernels
