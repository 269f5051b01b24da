// The total viewshed: the area that every cell sees, from rays.
//
// A ray has a sample at each row or column of its major axis. One that is seen stands for its ring
// sector. The lines are exact, so the error is that of sampling: docs/details/viewshed.md states
// it.
#pragma once

#include "kernels/rays/ray_caster.hpp"

namespace terracast::kernels {

struct TotalViewshedJob {
    int directions = 360;
    float eye_height = 0;     ///< Above each of the survey's targets.
    float sample_height = 0;  ///< Above the ground along its rays.
};

/// The km2 that are seen from each target. Each target and direction is one unit of progress.
void total_viewshed(RayCaster& caster, const TotalViewshedJob& job, GridView<float> areas);

}  // namespace terracast::kernels
