// The irradiance tool. docs/sunlight.md has the method.
#pragma once

#include "engine/solar/options.hpp"

namespace terracast {

struct IrradianceOptions : LightMapOptions {
    std::optional<Time> time;  ///< Or `start` and `end`.
    double step = 60;          ///< Minutes.
};

Declaration declare(IrradianceOptions& options);

/// Throws InputError, Cancelled, or another std::exception, and then leaves no output.
Summary irradiance(IrradianceOptions options, const Feedback& feedback = {});

}  // namespace terracast
