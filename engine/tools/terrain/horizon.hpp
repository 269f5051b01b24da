// The horizon tool. docs/details/sunlight.md has the method.
#pragma once

#include "engine/io/vector/points.hpp"
#include "engine/tools/terrain/options.hpp"

namespace terracast {

struct HorizonOptions : RayOptions {
    std::optional<int> directions;  ///< By default 36 for the raster, and 360 at points.
    PointsInput points;

    RasterOutput output;
    Destination profile;
    Destination plot;
};

Declaration declare(HorizonOptions& options);
TERRACAST_API Summary horizon(HorizonOptions options, const Feedback& feedback = {});

}  // namespace terracast
