#pragma once

#include "engine/tools/visibility/screened_dem.hpp"
#include "engine/tools/visibility/viewshed.hpp"

namespace terracast::visibility {

/// Runs the viewshed of one observer. ScreenedDem that is already whole in RAM is not read again.
Summary view_from_one(const ViewshedOptions& options, ScreenedDem& terrain, Run& run);

}  // namespace terracast::visibility
