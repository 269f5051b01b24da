// The cumulative_viewshed tool. docs/observers.md has the method.
#pragma once

#include "engine/viewshed/options.hpp"

namespace terracast {

struct CumulativeViewshedOptions : ObserverOptions {
    PointsInput observers;
    ViewshedAlgorithm algorithm = ViewshedAlgorithm::r3;
    bool crop = false;

    RasterOutput output;
    RasterOutput required_height;
    RasterOutput nearest_observer;
    RasterOutput visible_height;
    Destination areas;
};

Declaration declare(CumulativeViewshedOptions& options);

/// Throws InputError, Cancelled, or another std::exception, and then leaves no output.
Summary cumulative_viewshed(CumulativeViewshedOptions options, const Feedback& feedback = {});

}  // namespace terracast
