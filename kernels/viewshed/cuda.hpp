#pragma once

#include "kernels/viewshed/scene.hpp"

namespace terracast::kernels {

/// viewshed() on a card, from and to grids on the host.
double viewshed_on_cuda(const Scene& scene, const ViewshedGrids& grids, int card,
                        Progress& progress);

}  // namespace terracast::kernels
