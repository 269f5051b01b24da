#pragma once

#include <functional>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/io/vector/shape.hpp"

namespace terracast::io {

/// Steps along lines by ground metres. One that starts where the last ended carries its steps on,
/// so a road gives the same stops however it is cut up.
class LineWalk {
public:
    LineWalk(const Georeference& grid, double spacing)
        : frame_(grid, middle_of(grid.window())), spacing_(spacing) {}

    /// For a line in the grid's CRS. A ring's end is its start again, and is left out.
    void along(const Line& line, const std::function<void(Coordinates)>& stop);

    /// In ground metres.
    double length_of(const Line& line);

    /// Whether the starts of many short lines, and not the spacing, set most stops.
    bool is_mostly_starts() const { return starts_ >= 10 && starts_ > later_stops_; }

private:
    GroundFrame frame_;
    double spacing_;
    double to_next_ = 0;
    Coordinates start_;
    Coordinates end_;
    std::int64_t starts_ = 0;
    std::int64_t later_stops_ = 0;
};

}  // namespace terracast::io
