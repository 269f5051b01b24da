// The total_viewshed tool. docs/observers.md has the method.
#pragma once

#include "engine/viewshed/options.hpp"

namespace terracast {

struct TotalViewshedOptions : DemOptions {
    double observer_height = ViewSettings{}.observer_height;
    double target_height = 0;
    std::optional<double> max_distance;
    int directions = 360;
    bool curvature = true;
    double refraction = 1.0 / 7;

    RasterOutput output;
    RasterOutput exposure;
};

Declaration declare(TotalViewshedOptions& options);

/// Throws InputError, Cancelled, or another std::exception, and then leaves no output.
Summary total_viewshed(TotalViewshedOptions options, const Feedback& feedback = {});

}  // namespace terracast
