// The ground between an observer and a window of targets, in memory that follows its area.
//
// A sector may lie aslant, and fill little of the box around it. Its cell (col, row) is still at
// `row * stride + col`, but the stride is only as long as keeps one row clear of the next. So the
// kernels read it as any grid. The box's other cells can be read too, and hold other rows' values.
#pragma once

#include <vector>

#include "kernels/core/span.hpp"
#include "kernels/rays/max_pyramid.hpp"

namespace terracast::kernels {

class GroundSector {
public:
    /// All of `ground` that R3 or R2 may need for these targets, if their lines bulge by up to so
    /// many columns and rows.
    GroundSector(Cell observer, Window targets, Window ground, Cell bulge = {});

    /// The most that it stores for targets of that shape anywhere on that ground, as a window whose
    /// columns are the most steps of a line.
    static Window most_stored(Cell observer, Window shape, Window ground, Cell bulge = {});

    /// In the ground's cells. All else counts from its corner.
    Window box() const { return box_; }
    Span cols_of(int row) const { return rows_[row]; }

    /// All nodata. Its `cols` are the stride.
    Grid<float> allocate() const;

    /// What MaxPyramid would hold if all else were nodata, packed likewise.
    std::vector<Grid<float>> pyramid_of(GridView<const float> heights, Progress& progress) const;

private:
    explicit GroundSector(Window box) : box_(box), rows_(box.rows) {}

    /// The blocks of that level that take in any of these cells.
    GroundSector blocks(int level) const;
    float highest_in(Window window, GridView<const float> values) const;

    Window box_;
    std::vector<Span> rows_;
};

}  // namespace terracast::kernels
