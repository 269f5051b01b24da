// The ground between an observer and a window of targets, packed so that memory grows
// with its area.
//
// A diagonal sector fills little of its bounding box. Its cell (col, row) is still at `row * stride
// + col`, but the stride is just long enough to keep rows from overlapping, so kernels read it like
// any grid. The box's other cells can be read too, and hold other rows' values.
#pragma once

#include <vector>

#include "kernels/core/span.hpp"
#include "kernels/rays/max_pyramid.hpp"

namespace terracast::kernels {

class GroundSector {
public:
    /// Covers all of `ground` that R3 or R2 may need for `targets`, if lines deviate from their
    /// chords by up to `bulge` columns and rows.
    GroundSector(Cell observer, Window targets, Window ground, Cell bulge = {});

    /// An upper bound on the cells stored for targets of size `shape` anywhere on `ground`, as a
    /// window whose width is the most steps of a line.
    static Window most_stored(Cell observer, Window shape, Window ground, Cell bulge = {});

    /// The bounding box, in the ground's cells. All other coordinates count from its corner.
    Window box() const { return box_; }
    Span cols_of(int row) const { return rows_[row]; }

    /// Allocates a packed grid filled with nodata. Its `cols` is the stride.
    Grid<float> allocate() const;

    /// Builds the max pyramid of `heights`, with cells outside the sector as nodata. Its levels are
    /// packed like the sector.
    std::vector<Grid<float>> pyramid_of(GridView<const float> heights, Progress& progress) const;

private:
    explicit GroundSector(Window box) : box_(box), rows_(box.rows) {}

    /// Returns the sector of the blocks of pyramid `level` that cover any cell of this sector.
    GroundSector blocks(int level) const;
    float highest_in(Window window, GridView<const float> values) const;

    Window box_;
    std::vector<Span> rows_;
};

}  // namespace terracast::kernels
