// The total viewshed: the area that every cell sees, from rays.
//
// Each of the RayCaster's target cells is an observer here, and the RayCaster has the range and the
// curvature. A ray is sampled once in each row, or each column, that it steps through. A visible
// sample adds the area of its slice of a ring around the observer. Each sample's visibility is
// exact, so the only error is that of sampling, which docs/details/viewshed.md states.
#pragma once

#include "kernels/rays/ray_caster.hpp"

namespace terracast::kernels {

struct TotalViewshedJob {
    int directions = 360;
    float eye_height = 0;     ///< Metres above the ground at the observer.
    float sample_height = 0;  ///< Metres above the ground at each sample of a ray.
};

/// Writes the km2 seen from each observer to `areas`. Each ray is one unit of progress.
void total_viewshed(RayCaster& caster, const TotalViewshedJob& job, GridView<float> areas);

}  // namespace terracast::kernels
