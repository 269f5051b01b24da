// A line on the map whose vertices know their distance from its start, in ground metres.
#pragma once

#include <vector>

#include "engine/geodesy/ground_frame.hpp"

namespace terracast {

class MeasuredLine {
public:
    MeasuredLine() = default;

    /// Leaves out a vertex that repeats the last. The other members need a length above 0.
    MeasuredLine(const std::vector<Coordinates>& vertices, const GroundFrame& frame);

    const std::vector<Coordinates>& vertices() const { return vertices_; }
    double length() const { return distances_.back(); }
    Coordinates place_at(double distance) const;

    struct Foot {
        double distance = 0;  ///< It goes on beyond the line's ends.
        double offset = 0;    ///< From the line
    };

    /// Finds the line's nearest point to a place, by the metric of a grid in its CRS.
    Foot foot_of(Coordinates place, const Georeference& grid, const GroundMetric& metric) const;

private:
    std::vector<Coordinates> vertices_;
    std::vector<double> distances_;
};

}  // namespace terracast
