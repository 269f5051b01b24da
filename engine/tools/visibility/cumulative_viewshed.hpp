// The cumulative_viewshed tool. docs/details/viewshed.md has the method.
#pragma once

#include "engine/tools/visibility/options.hpp"

namespace terracast {

struct CumulativeViewshedOptions : ObserverOptions {
    PointsInput observers;
    std::string weight_field;
    ViewshedAlgorithm algorithm = ViewshedAlgorithm::r3;
    bool crop = false;

    RasterOutput output;
    RasterOutput required_height;
    RasterOutput nearest_observer;
    RasterOutput visible_height;
    Destination areas;
};

Declaration declare(CumulativeViewshedOptions& options);
TERRACAST_API Summary cumulative_viewshed(CumulativeViewshedOptions options,
                                          const Feedback& feedback = {});

}  // namespace terracast
