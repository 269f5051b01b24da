// The spectrum tool. docs/sunlight.md has the method.
#pragma once

#include "engine/io/points.hpp"
#include "engine/solar/options.hpp"

namespace terracast {

struct SpectrumOptions : SunlightOptions {
    PointsInput points;
    std::optional<Time> time;

    Destination output;
    Destination plot;
};

Declaration declare(SpectrumOptions& options);

/// Throws InputError, Cancelled, or another std::exception, and then leaves no output.
Summary spectrum(SpectrumOptions options, const Feedback& feedback = {});

}  // namespace terracast
