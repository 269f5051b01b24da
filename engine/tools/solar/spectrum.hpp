// The spectrum tool. docs/details/sunlight.md has the method.
#pragma once

#include "engine/io/vector/points.hpp"
#include "engine/tools/solar/options.hpp"

namespace terracast {

struct SpectrumOptions : SunlightOptions {
    PointsInput points;
    std::optional<Time> time;

    Destination output;
    Destination plot;
};

Declaration declare(SpectrumOptions& options);
TERRACAST_API Summary spectrum(SpectrumOptions options, const Feedback& feedback = {});

}  // namespace terracast
