// What the tools that look at imagery share.
#pragma once

#include "engine/catalogue/common_options.hpp"

namespace terracast {

enum class Channels : std::uint8_t { automatic, grey, colour, terrain };

struct ImageryOptions : RunOptions {
    RasterInput input;
    std::vector<double> bands;
    std::vector<double> stretch;
    std::string area;
};

namespace detection {

/// Returns the image's parameter, then the tool's own, then the shared advanced ones.
Parameters with_imagery_parameters(ImageryOptions& options, Parameters own);

}  // namespace detection

}  // namespace terracast
