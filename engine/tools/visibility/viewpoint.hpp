// From an observer's settings to what the kernels take, in the DEM's cells.
#pragma once

#include "engine/geodesy/cell_areas.hpp"
#include "engine/geodesy/ground_frame.hpp"
#include "engine/tools/visibility/scenery.hpp"

namespace terracast::visibility {

/// For an observer at the frame's centre. Its targets are those of `extent` that may be in range:
/// whole rows, if the range passes the seam of a grid around the globe.
kernels::Viewpoint viewpoint_at(const GroundFrame& frame, const kernels::Bend& bend,
                                const ViewSettings& settings, const SightOptions& options,
                                const Scenery& scenery, Window extent);

/// Whether any line to its targets needs Scenery::tabulate_projection().
bool has_long_lines(const kernels::Viewpoint& viewpoint);

/// How many columns and rows its lines to those cells may leave their chords by.
Cell bulge_of(const kernels::Viewpoint& viewpoint, Window cells);

/// Its targets in `tile`, and all that the lines to them pass over. It may reach beyond the DEM.
Window ground_towards(const kernels::Viewpoint& viewpoint, Window tile);

/// The most columns or rows by which that ground leaves any tile.
int reach_of(const kernels::Viewpoint& viewpoint);

/// Puts the eye above its footing, and turns any altitude into a height. Says what is wrong if that
/// is below the ground. Over nodata, an eye with an altitude stands on the sea.
std::optional<std::string> set_on(ObserverGround under, kernels::Viewpoint& viewpoint,
                                  const ViewSettings& settings);

/// Whether an eye with no altitude has slid down from a roof's edge, or up from a wall's foot, by
/// more than a metre. The ground between two centres is a ramp even where it is a wall.
bool stands_on_wall(ObserverGround under, const kernels::Viewpoint& viewpoint,
                    const ViewSettings& settings);

/// The area that an observer sees, from the count of its `cells` and the sum of their `units`.
double km2_seen(const kernels::Viewpoint& viewpoint, std::uint64_t cells, const CellAreas& areas,
                std::uint64_t units);

/// R2's octants cannot pass a seam, so such a range takes exact lines, with a warning.
ViewshedAlgorithm algorithm_for(ViewshedAlgorithm asked,
                                std::span<const kernels::Viewpoint> viewpoints, const Warn& warn);

}  // namespace terracast::visibility
