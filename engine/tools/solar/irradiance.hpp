// The irradiance tool. docs/details/sunlight.md has the method.
#pragma once

#include "engine/tools/solar/options.hpp"

namespace terracast {

struct IrradianceOptions : LightMapOptions {
    std::optional<Time> time;  ///< A single instant. For a series, set `start` and `end` instead.
    double step = 60;          ///< Minutes.
};

Declaration declare(IrradianceOptions& options);
TERRACAST_API Summary irradiance(IrradianceOptions options, const Feedback& feedback = {});

}  // namespace terracast
