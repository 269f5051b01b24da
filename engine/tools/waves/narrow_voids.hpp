// Finds the notches, slits and gaps of a drawing that pass between the centres of the cells.
#pragma once

#include <vector>

#include "engine/geodesy/coordinates.hpp"
#include "kernels/waves/medium.hpp"

namespace terracast::waves {

class NarrowVoids {
public:
    /// Adds a polygon, above the earlier ones. Its rings are in columns and rows.
    void add(std::span<const std::vector<Coordinates>> rings, bool is_void, Window cells);

    /// Empties a cell wherever such a void crosses a row or a column, and returns how many. `cells`
    /// hold the polygons, and `lie_on_nothing` says whether there is a void beside them.
    int cut(GridView<kernels::waves::Material> cells, bool lie_on_nothing);

private:
    /// Where an outline crosses the middle of a row (axis 0) or a column.
    struct Crossing {
        int axis = 0;
        int line = 0;
        double at = 0;
        int polygon = 0;

        friend auto operator<=>(const Crossing&, const Crossing&) = default;
    };

    std::vector<Crossing> crossings_;
    std::vector<bool> is_void_;
};

}  // namespace terracast::waves
