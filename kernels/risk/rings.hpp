// The overlap of grid cells with a disc (a circular crash area) centred on a cell.
//
// Every such disc covers the cells (+-i, +-j) and (+-j, +-i) equally. Those four or eight cells are
// a ring. Any mix of discs is then one number for each ring, so a thousand aircraft weights cost no
// more than one.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast::kernels {

/// Returns the exact area that a disc shares with the cell at `offset` from its centre cell.
double disc_overlap(double radius, Cell offset, double cell_size);

/// Returns how many columns or rows a disc of `area` m2 reaches beyond its centre cell.
int disc_reach(double area, double cell_size);

/// One cell of the convolution stencil: its offset from the centre cell, and its ring.
struct Tap {
    Cell offset;
    int ring = 0;
};

/// The rings that discs up to some area touch, from the inside out.
class Rings {
public:
    Rings(double largest_area, double cell_size);

    int size() const { return static_cast<int>(rings_.size()); }

    /// Returns a disc's overlap in m2 with one cell of each ring that it reaches.
    std::vector<double> overlaps(double area) const;

    /// The cells of every ring, row by row.
    std::span<const Tap> taps() const { return taps_; }

private:
    double cell_size_;
    std::vector<Cell> rings_;
    std::vector<Tap> taps_;
};

}  // namespace terracast::kernels
