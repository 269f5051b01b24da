// The ground size and shape of every cell of a raster, from as few calls of PROJ as will do.
#pragma once

#include <functional>

#include "engine/geodesy/ground_frame.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::filters {

/// A GroundMetric without its direction, so that it is smooth at a pole too.
struct CellScale {
    double cols_per_metre = 0;  ///< Along a row
    double rows_per_metre = 0;  ///< At right angles to the rows, on the ground
    double shear = 0;           ///< The columns that this way moves with each row

    static CellScale of(const GroundMetric& metric);

    /// A metric of this scale, with its rows running east.
    GroundMetric metric() const;
};

class ScaleMap {
public:
    explicit ScaleMap(const Georeference& grid);

    /// Returns a cell's exact metric, or nothing if it is off the globe. Moves frame() there.
    std::optional<GroundMetric> metric_at(Cell cell);
    const GroundFrame& frame() const { return frame_; }

    /// Looks only along the raster's sides, which is where a map of the world ends.
    bool has_cells_off_the_globe();

    /// Returns 1 for each cell on the globe, and 0 for the others.
    Grid<std::uint8_t> cells_on_the_globe(Window cells, Progress& progress);

    /// Visits scales among which lie the extremes for `cells`, to about 3%.
    void sample(Window cells, const std::function<void(CellScale)>& visit, Progress& progress);

    /// Visits every cell on the globe. Scales are interpolated to about 3 parts in 10,000, and do
    /// not depend on `cells`.
    void for_each(Window cells, const std::function<void(Cell, CellScale)>& visit,
                  Progress& progress);

private:
    /// Cells over which the scale is bilinear.
    struct Patch;
    struct Division;

    bool is_alias(Cell cell) const;
    void divide_lattice(const Division& division);
    void divide(Window cells, const Division& division);

    Georeference grid_;
    GroundFrame frame_;
};

}  // namespace terracast::filters
