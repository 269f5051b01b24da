// The slope_aspect tool. docs/terrain.md has the method.
#pragma once

#include "engine/solar/options.hpp"

namespace terracast {

struct SlopeAspectOptions : DemOptions {
    RasterOutput output;
    RasterOutput aspect;
};

Declaration declare(SlopeAspectOptions& options);

/// Throws InputError, Cancelled, or another std::exception, and then leaves no output.
Summary slope_aspect(SlopeAspectOptions options, const Feedback& feedback = {});

}  // namespace terracast
