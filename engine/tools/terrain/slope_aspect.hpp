// The slope_aspect tool. docs/details/sunlight.md has the method.
#pragma once

#include "engine/tools/terrain/options.hpp"

namespace terracast {

struct SlopeAspectOptions : DemOptions {
    double wall_slope = usual_wall_slope;

    RasterOutput output;
    RasterOutput aspect;
};

Declaration declare(SlopeAspectOptions& options);
TERRACAST_API Summary slope_aspect(SlopeAspectOptions options, const Feedback& feedback = {});

}  // namespace terracast
