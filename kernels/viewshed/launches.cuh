// The CUDA back end's passes, on grids that are on the card. Each queues as many units of progress
// as the scene has targets.
#pragma once

#include "kernels/common/launch_queue.cuh"
#include "kernels/common/maxima.hpp"
#include "kernels/viewshed/r3.hpp"
#include "kernels/viewshed/scene.hpp"

namespace terracast::kernels {

void launch_r3(const Scene& scene, const Terrain& terrain, Question question,
               const ViewshedGrids& grids, cuda::LaunchQueue& queue);

void launch_r2(const Scene& scene, const ViewshedGrids& grids, cuda::LaunchQueue& queue);

}  // namespace terracast::kernels
