// The CPU back end's passes. Each advances `progress` by the scene's number of targets.
#pragma once

#include "kernels/common/maxima.hpp"
#include "kernels/viewshed/r3.hpp"
#include "kernels/viewshed/scene.hpp"

namespace terracast::kernels {

void r3_on_cpu(const Scene& scene, const Terrain& terrain, Question question,
               const ViewshedGrids& grids, Progress& progress);

void r2_on_cpu(const Scene& scene, const ViewshedGrids& grids, Progress& progress);

}  // namespace terracast::kernels
