#pragma once

#include "engine/errors.hpp"
#include "kernels/terrain/horizon.hpp"

namespace terracast::solar {

/// Warns if the user's sky view raster, `given`, differs from what `job` computes on a sample of
/// the target cells. This catches one made with another definition, receiver, range or DEM.
void check_sky_view(GridView<const float> given, kernels::RaySetup setup,
                    const kernels::SkyViewJob& job, Progress& progress, const Warn& warn);

}  // namespace terracast::solar
