// The plane in which birds fly, and the grid under it. On the globe the plane is azimuthal
// equidistant about the grid's middle, so its metres are those of the ground in any CRS.
#pragma once

#include "engine/geodesy/ground_frame.hpp"
#include "kernels/flock/world.hpp"

namespace terracast::flocking {

class Airspace {
public:
    /// Refuses a grid that is too large for a plane.
    static Airspace over(const Georeference& grid);

    /// A cube with no CRS, whose floor is a grid of 100 x 100 cells.
    static Airspace of_box(double side);

    const Georeference& grid() const { return grid_; }

    /// The length of the grid's diagonal, or a little more, in metres.
    double span() const {
        return std::hypot(bounds_.x_max - bounds_.x_min, bounds_.y_max - bounds_.y_min);
    }

    /// Returns metres east and north, or nothing for a point off the globe.
    std::optional<Coordinates> on_plane(Coordinates on_map) const;
    Coordinates on_map(kernels::flock::Place place) const;

    /// The lattice is valid while this object lives.
    kernels::flock::Lattice lattice() const { return {nodes_.view(), origin_, shift_}; }

private:
    Airspace(const Georeference& grid, Position origin);

    std::optional<Coordinates> on_map(Coordinates metres) const;

    Georeference grid_;
    GroundFrame frame_;
    Coordinates centre_;  ///< The plane's origin, in columns and rows
    bool is_on_globe_;
    Bounds bounds_;
    Grid<kernels::flock::GridPoint> nodes_;
    Cell origin_;
    int shift_ = 0;
};

}  // namespace terracast::flocking
