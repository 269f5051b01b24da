#pragma once

#include "engine/viewshed/scenery.hpp"
#include "engine/viewshed/viewshed.hpp"

namespace terracast::visibility {

/// The run of a viewshed. With a `prepared` stage, the scenery is read already.
Summary view_from_one(const ViewshedOptions& options, Scenery& scenery,
                      const kernels::Stage* prepared, Run& run);

}  // namespace terracast::visibility
