// Walls and dams, by their height above the ground or by the elevation of their crest.
#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/tools/flow/options.hpp"
#include "kernels/core/sparse_grid.hpp"
#include "kernels/flow/walls.hpp"

namespace terracast::slide {

class Barriers {
public:
    /// Reads the barrier lines, if `barriers` is set. They take every cell that they touch, so that
    /// no gap is left on a diagonal.
    Barriers(const MassOptions& options, const io::InputGrid& inputs);

    std::span<const kernels::WallSegment> segments() const { return segments_; }

    /// Raises the cells of `surface`, which covers `window` of the DEM.
    template <class T>
    void raise(GridView<T> surface, Window window) const {
        if (levels_.tiles.empty()) return;
        std::ranges::transform(surface.cells(), levels_.dense(window).view().cells(), surface.data,
                               [&](T ground, float level) {
                                   if (!are_crests_) return ground + level;
                                   return level != 0 && level > ground ? T{level} : ground;
                               });
    }

    /// Warns of barriers that raise nothing, or that lie under the source. `ground_at` gives the
    /// DEM's height without them.
    void check(const SparseGrid<double>& source,
               const std::function<double(Cell)>& ground_at) const;

private:
    std::string name_;
    std::vector<std::pair<int, Cell>> middles_;  ///< The row of each line, and a cell on it
    std::vector<kernels::WallSegment> segments_;
    Georeference dem_;
    Warn warn_;
    bool is_given_;
    bool are_crests_ = false;
    SparseGrid<float> levels_;  ///< Heights or crests. A crest at 0 is the least float above it.
};

}  // namespace terracast::slide
