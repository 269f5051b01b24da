// The site_observers tool. docs/details/viewshed.md has the method.
#pragma once

#include "engine/tools/visibility/options.hpp"

namespace terracast {

struct SiteObserversOptions : ObserverOptions {
    PointsInput candidates;
    std::optional<int> count;
    std::optional<double> target_coverage;  ///< The share of the area or weight to see, up to 1.
    RasterInput area;
    RasterInput weights;
    ViewshedAlgorithm algorithm = ViewshedAlgorithm::r3;

    Destination output;
    RasterOutput coverage;
};

Declaration declare(SiteObserversOptions& options);
TERRACAST_API Summary site_observers(SiteObserversOptions options, const Feedback& feedback = {});

}  // namespace terracast
