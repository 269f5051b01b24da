// Moves cells between a grid and the CPU's R2 tiles, in which every octant looks the same.
#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstdlib>

#include "kernels/visibility/r2/r2.hpp"

namespace terracast::kernels {

/// The heights under a bundle for a few steps: one row to a step, and nodata off the grid.
class R2Tile {
public:
    static constexpr int lines = 256;
    /// The row stride, padded so that a whole vector can be loaded at a row's last cell.
    static constexpr int width = Bundle::tile_width(lines) + 16;

    const float* row(int index) const { return cells_.view().row(index); }

    void read(const OctantView<const float>& grid, int first_step, Span offsets) {
        const Span steps = overlap(Span{first_step, first_step + Bundle::tile_steps}, grid.steps);
        const Span inside = overlap(offsets, grid.offsets);
        if (steps.size() < Bundle::tile_steps || inside.size() < offsets.size()) {
            std::ranges::fill(cells_.view().cells(), nodata);
        }
        const auto copy = [&, tile = cells_.view().data](int step, int offset) {
            tile[(step - first_step) * width + (offset - offsets.first)] = grid(step, offset);
        };
        // The inner loop follows the grid's rows, which are far apart in memory.
        if (std::abs(grid.along) == 1) {
            for (int offset = inside.first; offset < inside.end; ++offset) {
                for (int step = steps.first; step < steps.end; ++step) copy(step, offset);
            }
        } else {
            for (int step = steps.first; step < steps.end; ++step) {
                for (int offset = inside.first; offset < inside.end; ++offset) copy(step, offset);
            }
        }
    }

    /// Prefetches one of the `tile_steps` parts of a tile, whose rows are too short for
    /// the hardware prefetcher.
    static void prefetch(const OctantView<const float>& grid, int first_step, Span offsets,
                         int part) {
        constexpr int cache_line = 64 / sizeof(float);
        const auto ask_for = [&](int step, int offset) {
            if (grid.contains(step, offset)) hwy::Prefetch(&grid(step, offset));
        };
        if (std::abs(grid.along) != 1) {
            for (int offset = offsets.first; offset < offsets.end + cache_line;
                 offset += cache_line) {
                ask_for(first_step + part, offset);
            }
            return;
        }
        for (int offset = offsets.first + part; offset < offsets.end;
             offset += Bundle::tile_steps) {
            for (int step = cache_line - 1; step < Bundle::tile_steps; step += cache_line) {
                ask_for(first_step + step, offset);
            }
        }
    }

private:
    Grid<float> cells_{width, Bundle::tile_steps, nodata};
};

/// Writes one value for each of the cells across a step.
template <class T>
void scatter(const T* values, OctantView<T> grid, int step, Span offsets) {
    for (int i = 0; i < offsets.size(); ++i) grid(step, offsets.first + i) = values[i];
}

}  // namespace terracast::kernels
