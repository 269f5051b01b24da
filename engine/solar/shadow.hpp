// The shadow tool. docs/sunlight.md has the method.
#pragma once

#include "engine/solar/options.hpp"

namespace terracast {

struct ShadowOptions : OutlookOptions {
    std::optional<Time> time;
    std::optional<double> utc_offset;  ///< Hours.
    std::optional<double> sun_azimuth;
    std::optional<double> sun_elevation;

    RasterOutput output;
};

Declaration declare(ShadowOptions& options);

/// Throws InputError, Cancelled, or another std::exception, and then leaves no output.
Summary shadow(ShadowOptions options, const Feedback& feedback = {});

}  // namespace terracast
