// How a disc about a cell's centre lies on the grid.
//
// Every such disc covers the cells (+-i, +-j) and (+-j, +-i) alike. Those four or eight are a
// ring. Any mix of discs is then one number for each ring, so a thousand weights of aircraft cost
// no more than one.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast::kernels {

/// The exact area that a disc shares with the cell at `offset` from its own.
double disc_overlap(double radius, Cell offset, double cell_size);

/// The most columns or rows by which a disc of that area reaches beyond its cell.
int disc_reach(double area, double cell_size);

struct Tap {
    Cell offset;
    int ring = 0;
};

/// The rings that discs up to some area touch, from the inside out.
class Rings {
public:
    Rings(double largest_area, double cell_size);

    int size() const { return static_cast<int>(rings_.size()); }

    /// A disc's overlap with one cell of each ring, as far as it reaches.
    std::vector<double> overlaps(double area) const;

    /// The cells of every ring, row by row.
    std::span<const Tap> taps() const { return taps_; }

private:
    double cell_size_;
    std::vector<Cell> rings_;
    std::vector<Tap> taps_;
};

}  // namespace terracast::kernels
