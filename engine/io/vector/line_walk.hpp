#pragma once

#include <functional>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/io/vector/shape.hpp"

namespace terracast::io {

/// Samples lines at a spacing in ground metres. A line that starts where the last ended continues
/// its spacing, so a road gives the same samples however it is split.
class LineWalk {
public:
    LineWalk(const Georeference& grid, double spacing)
        : frame_(grid, middle_of(grid.window())), spacing_(spacing) {}

    /// Calls `stop` at each sample of a line in the grid's CRS. A ring's end repeats its start, and
    /// is left out.
    void along(const Line& line, const std::function<void(Coordinates)>& stop);

    /// Returns the line's length in ground metres.
    double length_of(const Line& line);

    /// True if most samples are the starts of many short lines, and not set by the spacing.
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
