// How a grid is cut into strips of rows, each with a halo of its neighbours' rows.
//
// Beyond its halo a strip sees the model's outside, which is wrong. That error moves inward by the
// model's reach in a step. The halos are renewed while it is still a reach away from the strip's
// own rows, so those have the very values and wakings of a run in one piece.
#pragma once

#include "kernels/automaton/lattice.hpp"

namespace terracast::kernels {

class StripLayout {
public:
    /// Cuts the grid into `most` strips, or fewer if they would be too thin for a halo.
    constexpr StripLayout(Window grid, int reach, int most)
        : grid_(grid),
          reach_(reach),
          count_(std::clamp(grid.rows / in_tiles(2 * reach), 1, most)),
          halo_(std::min(grid.rows / tile_rows / count_ * tile_rows, in_tiles(deepest * reach))) {}

    constexpr int count() const { return count_; }
    constexpr int steps_between_swaps() const { return halo_ / reach_ - 1; }

    constexpr Window own(int strip) const { return rows(top_of(strip), top_of(strip + 1)); }
    constexpr Window held(int strip) const {
        return rows(top_of(strip) - halo_, top_of(strip + 1) + halo_);
    }

private:
    /// The greatest halo depth, in multiples of the reach. A deeper halo saves messages, but
    /// duplicates more work.
    static constexpr int deepest = 16;

    static constexpr int in_tiles(int rows) { return divide_up(rows, tile_rows) * tile_rows; }

    constexpr int top_of(int strip) const {
        const auto tiles = static_cast<int>(std::int64_t{grid_.rows / tile_rows} * strip / count_);
        return strip == count_ ? grid_.rows : tiles * tile_rows;
    }

    constexpr Window rows(int first, int end) const {
        return overlap({0, first, grid_.cols, end - first}, grid_);
    }

    Window grid_;
    int reach_;
    int count_;
    int halo_;
};

}  // namespace terracast::kernels
