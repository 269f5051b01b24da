// From an observer's settings to what the kernels take, in the DEM's cells.
#pragma once

#include "engine/geodesy/ground_frame.hpp"
#include "engine/viewshed/options.hpp"

namespace terracast::visibility {

/// For an observer at the frame's centre. Its targets are those of `extent` that may be in range.
kernels::Viewpoint viewpoint_at(const GroundFrame& frame, const ViewSettings& settings,
                                const SightOptions& options, Window extent);

/// Turns any altitude into a height above the ground there. Says what is wrong if it is below.
std::optional<std::string> set_on(float ground, kernels::Viewpoint& viewpoint,
                                  const ViewSettings& settings);

}  // namespace terracast::visibility
