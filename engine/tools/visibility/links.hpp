// The sight lines between pairs of points, and the layer that shows them.
#pragma once

#include "engine/tools/visibility/pairs.hpp"
#include "kernels/visibility/clearance.hpp"

namespace terracast::visibility {

struct Link : Pair {
    kernels::SightLine line;
    kernels::Clearance clearance;
};

/// For all pairs within the limits, once both are set down. Pass the observers twice for the
/// lines among them.
std::vector<Link> links_between(const Observers& observers, const Observers& targets,
                                const Scenery& scenery, Progress& progress);

/// Computes the run's parts, each of which has the links of the observers in a tile.
void find_clearances(std::span<Link> links, const Observers& observers, const Observers& targets,
                     Scenery& scenery, Run& run);

/// With a frequency in MHz, it has the share of the Fresnel zone too.
Features layer_of(std::span<const Link> links, const Observers& observers, const Observers& targets,
                  const Georeference& grid, std::optional<double> frequency, Progress& progress);

}  // namespace terracast::visibility
