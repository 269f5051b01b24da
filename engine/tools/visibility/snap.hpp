// Moves observers from the points given to cell centres.
#pragma once

#include "engine/geodesy/ground_frame.hpp"
#include "engine/tools/visibility/scenery.hpp"

namespace terracast::visibility {

class Snapping {
public:
    /// R2's lines start from a centre, so it snaps in any case. The scenery must outlive it.
    Snapping(const SightOptions& options, ViewshedAlgorithm algorithm, Scenery& scenery, Run& run);

    bool moves() const { return snap_ != Snap::none; }

    /// It may move the frame.
    Position operator()(Position given, GroundFrame& frame) const;

private:
    Snap snap_;
    double metres_;
    Scenery* scenery_;
    Progress* progress_;
};

}  // namespace terracast::visibility
