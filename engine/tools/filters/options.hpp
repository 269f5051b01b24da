// The options that the filters share.
#pragma once

#include "engine/catalogue/common_options.hpp"

namespace terracast {

struct ImageOptions : RunOptions {
    RasterInput input;
    std::optional<int> band;  ///< All bands if not set. `input.band` is not used.
    std::optional<Extent> extent;
};

namespace filters {

/// Returns the raster's parameter, then the tool's own, then the shared advanced ones.
Parameters with_image_parameters(ImageOptions& options, Parameters own);

}  // namespace filters
}  // namespace terracast
