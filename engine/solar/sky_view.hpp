// The sky_view tool. docs/terrain.md has the method.
#pragma once

#include "engine/solar/options.hpp"

namespace terracast {

using kernels::SkyViewDefinition;

struct SkyViewOptions : OutlookOptions, ReceiverOptions {
    int directions = 72;
    SkyViewDefinition definition = SkyViewDefinition::tilted;

    RasterOutput output;
    RasterOutput openness;
};

Declaration declare(SkyViewOptions& options);

/// Throws InputError, Cancelled, or another std::exception, and then leaves no output.
Summary sky_view(SkyViewOptions options, const Feedback& feedback = {});

}  // namespace terracast
