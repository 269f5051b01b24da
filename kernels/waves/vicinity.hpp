// The cells around a source or a receiver, and the weights that interpolate a field among them.
#pragma once

#include <vector>

#include "kernels/waves/medium.hpp"

namespace terracast::kernels::waves {

/// In cells, from the medium's upper left corner
using Place = GridOffset;

/// The weight of the node that a cell has of some field.
struct Share {
    Cell cell;
    double value = 0;
};

/// A fluid slips along its bed, so a place takes the nodes of its own side alone.
class Vicinity {
public:
    /// A place on a bed takes the side that it prefers. `medium` must outlive this object.
    Vicinity(const Medium& medium, Place place, bool prefers_solid);

    /// The weights of the nodes that can move add up to 1, but those of the shear stress.
    std::vector<Share> bilinear(int field, Place offset = {}) const;

    /// The nodes of a staircase scatter around the values of the smooth slope, so a plane is fitted
    /// to them by least squares. Returns nothing away from one, or if there are too few.
    std::vector<Share> fitted(int field) const;

    /// The fitted weights, or else the bilinear ones.
    std::vector<Share> interpolating(int field) const;

private:
    bool has(Cell cell) const;
    bool is_live(int field, Cell cell) const;
    bool is_on_staircase() const;
    std::vector<Cell> body_within(int reach) const;
    Place on_smooth_slope() const;

    const Medium* medium_;
    Place place_;
    bool is_solid_;
};

}  // namespace terracast::kernels::waves
