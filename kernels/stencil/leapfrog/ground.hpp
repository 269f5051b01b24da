// What never changes in a leapfrog model, tile by tile. Equal tiles share their values, so ground
// that is uniform or in level layers takes no memory and stays in the cache.
#pragma once

#include <unordered_map>
#include <vector>

#include "kernels/stencil/leapfrog/pool.hpp"

namespace terracast::kernels::leapfrog {

class Ground {
public:
    struct Part {
        int first_plane = 0;  ///< In values()
        int kind = 0;
        int kept_planes = 0;  ///< The planes of state that only this tile's own cells read
    };

    /// A tile has up to `most_planes`. One that is not put() is never stepped.
    Ground(Window cells, int most_planes);

    const Tiling& tiles() const { return tiles_; }
    const Part& part(int tile) const { return parts_[tile]; }
    std::span<const float> values() const {
        return values_.view().cells().first(std::size_t{tile_cells} * planes_);
    }

    /// `kind` is `plain`, or any greater number that the model gives a meaning.
    void put(int tile, int kind, std::span<const float> planes, int kept_planes);
    void repeat(int tile, int earlier) { parts_[tile] = parts_[earlier]; }

private:
    Tiling tiles_;
    std::vector<Part> parts_;
    Grid<float> values_;  ///< A row for each plane. Pages that are never written take no RAM.
    int planes_ = 0;
    std::unordered_map<std::size_t, int> by_hash_;
};

}  // namespace terracast::kernels::leapfrog
