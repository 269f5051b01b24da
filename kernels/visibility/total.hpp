// The total viewshed: the area that every cell sees, from rays.
//
// A ray has a sample at each row or column of its major axis. A visible sample stands
// for its ring sector. The lines are exact, so the only error is that of sampling,
// which docs/details/viewshed.md states.
#pragma once

#include "kernels/rays/ray_caster.hpp"

namespace terracast::kernels {

struct TotalViewshedJob {
    int directions = 360;
    float eye_height = 0;     ///< Metres above each of the RayCaster's targets.
    float sample_height = 0;  ///< Metres above the ground at each sample of a ray.
};

/// Writes the km2 seen from each target to `areas`. Each target and direction is one
/// unit of progress.
void total_viewshed(RayCaster& caster, const TotalViewshedJob& job, GridView<float> areas);

}  // namespace terracast::kernels
