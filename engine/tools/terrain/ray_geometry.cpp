#include "engine/tools/terrain/ray_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace terracast {

Cell RayGeometry::halo_of(Window cells) const {
    return std::isinf(reach()) ? Cell{grid_.cols, grid_.rows} : globe_.halo_of(cells, reach());
}

double surrounding_metres(const Georeference& grid, const Globe& globe) {
    // This bounds the memory and the work of a small `extent` on a large DEM.
    constexpr double most_cells = 1000;
    return most_cells * globe.span() / std::hypot(grid.cols, grid.rows);
}

Cell RayGeometry::surrounding_halo_of(Window cells) const {
    return globe_.halo_of(cells, std::min(reach(), surrounding_metres(grid_, globe_)));
}

void RayGeometry::place(DemTile& tile, Progress& progress, const Warn& warn) {
    const Window which = globe_.nodes_for(tile.surroundings);
    tile.nodes = globe_.nodes(which, progress);
    if (std::ranges::any_of(tile.nodes.view().cells(), [](const kernels::SiteNode& node) {
            return std::isnan(node.per_col[0] + node.per_row[0]);
        })) {
        warn("Part of the DEM lies beyond what its CRS can place, and is left as nodata.");
    }
    kernels::RaySetup& setup = tile.setup;
    setup = {.heights = tile.heights->view(),
             .sites = globe_.lattice(tile.nodes.view(), which, tile.ground),
             .targets = tile.ground.local(tile.targets)};
    if (options_ == nullptr) return;

    setup.max_distance = static_cast<float>(reach());
    setup.curvature = options_->curvature ? static_cast<float>(1 - options_->refraction) : 0;
    setup.receiver_height = static_cast<float>(options_->receiver_height);
    const double longest = std::min(reach(), globe_.span());
    if (!bends_rays_) bends_rays_ = globe_.bends_rays(longest);
    if (!*bends_rays_) return;

    setup.bends = globe_.bends(tile.surroundings, tile.ground, tile.bends, progress);
    setup.longest_ray = static_cast<float>(longest);
    if (std::ranges::any_of(tile.bends.view().cells(), [&](const kernels::Bend& bend) {
            return bend.longest_metres < setup.longest_ray;
        })) {
        if (!projection_) projection_.emplace(grid_, progress, warn);
        setup.projection = projection_->view_for(tile.ground);
    }
}

}  // namespace terracast
