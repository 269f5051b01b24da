#pragma once

#include "engine/errors.hpp"
#include "kernels/terrain/horizon.hpp"

namespace terracast::solar {

/// Warns if a sky view over the land's targets is not what the job would give, on a sample of its
/// cells. That catches one of another definition, receiver, range or DEM, wherever it came from.
void check_sky_view(GridView<const float> given, kernels::Land land, const kernels::SkyViewJob& job,
                    Progress& progress, const Warn& warn);

}  // namespace terracast::solar
