// The total_viewshed tool. docs/details/viewshed.md has the method.
#pragma once

#include "engine/tools/visibility/options.hpp"

namespace terracast {

struct TotalViewshedOptions : DemOptions {
    double observer_height = ViewSettings{}.observer_height;
    double target_height = 0;
    std::optional<double> max_distance;
    int directions = 360;
    bool curvature = true;
    double refraction = refraction_of_light;

    RasterOutput output;
    RasterOutput exposure;
};

Declaration declare(TotalViewshedOptions& options);
TERRACAST_API Summary total_viewshed(TotalViewshedOptions options, const Feedback& feedback = {});

}  // namespace terracast
