#pragma once

#include "engine/tools/visibility/scenery.hpp"
#include "engine/tools/visibility/viewshed.hpp"

namespace terracast::visibility {

/// Runs the viewshed of one observer. Scenery that is already whole in RAM is not read again.
Summary view_from_one(const ViewshedOptions& options, Scenery& scenery, Run& run);

}  // namespace terracast::visibility
