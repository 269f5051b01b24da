#pragma once

#include "engine/tools/visibility/scenery.hpp"
#include "engine/tools/visibility/viewshed.hpp"

namespace terracast::visibility {

/// The run of a viewshed. Scenery that is held whole already is not read again.
Summary view_from_one(const ViewshedOptions& options, Scenery& scenery, Run& run);

}  // namespace terracast::visibility
