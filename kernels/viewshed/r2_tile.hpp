// Moves cells between a grid and the CPU's R2 tiles, in which every octant looks the same.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/viewshed/r2.hpp"

namespace terracast::kernels {

/// The heights under a bundle for a few steps: one row to a step, and nodata off the grid.
class R2Tile {
public:
    static constexpr int lines = 256;
    /// With room to load a whole vector at a row's last cell.
    static constexpr int width = Bundle::tile_width(lines) + 16;

    const float* row(int index) const { return cells_.view().row(index); }

    void read(GridView<const float> grid, Cell origin, Octant octant, int first_step,
              Span offsets) {
        const Span all_steps{first_step, first_step + Bundle::tile_steps};
        const Span steps = overlap(all_steps, span_towards(octant.along, origin, grid.window()));
        const Span inside = overlap(offsets, span_towards(octant.across, origin, grid.window()));
        if (steps.size() < all_steps.size() || inside.size() < offsets.size()) {
            std::ranges::fill(cells_.view().cells(), nodata);
        }
        if (steps.size() <= 0 || inside.size() <= 0) return;

        const float* const from = &grid[octant.cell(origin, steps.first, inside.first)];
        float* const to = &cells_[{inside.first - offsets.first, steps.first - first_step}];
        const std::ptrdiff_t along = octant.along.col + octant.along.row * grid.cols;
        const std::ptrdiff_t across = octant.across.col + octant.across.row * grid.cols;
        // The inner loop follows the grid's rows, which are far apart in memory.
        if (octant.steps_along_row()) {
            for (std::ptrdiff_t j = 0; j < inside.size(); ++j) {
                for (std::ptrdiff_t i = 0; i < steps.size(); ++i) {
                    to[i * width + j] = from[i * along + j * across];
                }
            }
        } else {
            for (std::ptrdiff_t i = 0; i < steps.size(); ++i) {
                for (std::ptrdiff_t j = 0; j < inside.size(); ++j) {
                    to[i * width + j] = from[i * along + j * across];
                }
            }
        }
    }

private:
    Grid<float> cells_{width, Bundle::tile_steps, nodata};
};

/// Writes `count` values to the grid, from `first` in the direction of the unit step.
template <class T>
void scatter(const T* values, int count, GridView<T> grid, Cell first, Cell unit) {
    T* const to = &grid[first];
    const std::ptrdiff_t stride = unit.col + unit.row * grid.cols;
    for (std::ptrdiff_t i = 0; i < count; ++i) to[i * stride] = values[i];
}

}  // namespace terracast::kernels
