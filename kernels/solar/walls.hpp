// The walls of a DEM, as upright surfaces that take light and reflect it.
//
// A wall is a block of 2 x 2 cell centres with a side that is steeper than RaySetup::wall_tangent.
// Its light is sampled at a few heights, over the lower side of the block.
#pragma once

#include <span>
#include <vector>

#include "kernels/rays/ray_caster.hpp"

namespace terracast::kernels {

/// One wall's samples, each in the middle of a strip `spacing` metres high.
struct Wall {
    float foot = 0;
    float spacing = 0;
    int first_sample = 0;
    int samples = 0;
};

class Walls {
public:
    /// Finds the walls within `cells`, tile by tile of `order`. With `wanted`, which covers
    /// `cells`, it takes only blocks whose first cell is not 0 there. `setup` is on the host.
    Walls(const RaySetup& setup, Window cells, GridView<const float> wanted, const Tiling& order);

    std::span<const Wall> all() const { return walls_; }
    int samples() const {
        return all().empty() ? 0 : all().back().first_sample + all().back().samples;
    }

    /// For each block's first cell: 1 more than its wall's index, or 0. Empty if there is no wall.
    GridView<const int> numbers() const { return numbers_.view(); }

    /// Returns the samples of `count` walls from `first` on, for RaySetup::listed.
    Grid<float> listed(int first, int count) const;

private:
    GridView<const float> heights_;
    std::vector<Wall> walls_;
    std::vector<Cell> blocks_;
    Grid<int> numbers_;
};

}  // namespace terracast::kernels
