// Places in any CRS as vectors of metres, whose differences are lengths on the ground.
#pragma once

#include "engine/geodesy/crs.hpp"
#include "kernels/core/ground_metric.hpp"
#include "kernels/core/vector3.hpp"

namespace terracast {

/// On the globe the axes are fixed to the Earth, and so know no date line and no pole. Any other
/// CRS is a plane, with its y axis to the north.
class Cartesian {
public:
    /// `metres_per_unit` replaces the unit of a CRS that is not on the globe.
    explicit Cartesian(const Crs& crs, std::optional<double> metres_per_unit = {});

    /// Returns nothing for coordinates that lie off the globe.
    std::optional<Vector3<double>> place_of(Coordinates at) const;

    /// Converts between a straight line and the way over the ground, on a sphere.
    double chord_of(double arc) const;
    double arc_of(double chord) const;

    /// Returns the way between two places, towards true east and north at the first.
    GroundOffset way_between(Vector3<double> from, Vector3<double> to) const;

private:
    std::optional<Transformation> to_degrees_;
    Ellipsoid ellipsoid_;
    double radius_ = 0;
    double metres_per_unit_ = 1;
};

}  // namespace terracast
