// Moves observers from the points given to cell centres.
#pragma once

#include "engine/geodesy/ground_frame.hpp"
#include "engine/tools/visibility/scenery.hpp"

namespace terracast::visibility {

class Snapping {
public:
    /// With R2, whose lines start from a cell's centre, observers are always snapped. `scenery`
    /// must outlive this object.
    Snapping(const SightOptions& options, ViewshedAlgorithm algorithm, Scenery& scenery, Run& run);

    bool moves() const { return snap_ != Snap::none; }

    /// Returns the snapped position of `given`. It may move `frame`.
    Position operator()(Position given, GroundFrame& frame) const;

private:
    Snap snap_;
    double metres_;
    Scenery* scenery_;
    Progress* progress_;
};

}  // namespace terracast::visibility
