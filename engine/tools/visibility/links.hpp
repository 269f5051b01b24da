// The sight lines between pairs of points, and the layer that shows them.
#pragma once

#include "engine/tools/visibility/pairs.hpp"
#include "kernels/visibility/clearance.hpp"

namespace terracast::visibility {

struct Link : Pair {
    kernels::SightLine line;
    kernels::Clearance clearance;
};

/// Returns a link for each pair within the limits. Call place_on_ground() on both layers first.
/// Pass the observers twice for the lines among them.
std::vector<Link> links_between(const Observers& observers, const Observers& targets,
                                const ScreenedDem& terrain, Progress& progress);

/// Fills in each link's clearance. Each part of the run takes the links of the observers
/// in one tile.
void find_clearances(std::vector<Link>& links, const Observers& observers, const Observers& targets,
                     ScreenedDem& terrain, TileExecutor& executor);

/// Returns the links as a line layer. With a `frequency` in MHz, it also gives the clearance as a
/// share of the first Fresnel zone's radius.
Features layer_of(std::span<const Link> links, const Observers& observers, const Observers& targets,
                  const Georeference& grid, std::optional<double> frequency, Progress& progress);

}  // namespace terracast::visibility
