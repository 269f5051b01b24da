// Moves observers from the points given to cell centres.
#pragma once

#include "engine/geodesy/ground_frame.hpp"
#include "engine/tools/visibility/screened_dem.hpp"

namespace terracast::visibility {

class Snapping {
public:
    /// With R2, whose lines start from a cell's centre, observers are always snapped. `terrain`
    /// must outlive this object.
    Snapping(const SightOptions& options, ViewshedAlgorithm algorithm, ScreenedDem& terrain,
             Run& run);

    bool moves() const { return snap_ != Snap::none; }

    /// Returns the snapped position of `given`. It may move `frame`.
    Position operator()(Position given, GroundFrame& frame) const;

private:
    Snap snap_;
    double metres_;
    ScreenedDem* terrain_;
    Progress* progress_;
};

}  // namespace terracast::visibility
