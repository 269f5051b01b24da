// The intervisibility tool. docs/observers.md has the method.
#pragma once

#include "engine/viewshed/options.hpp"

namespace terracast {

struct IntervisibilityOptions : ObserverOptions {
    IntervisibilityOptions() { target_height.reset(); }

    PointsInput observers;
    PointsInput targets;
    std::optional<double> frequency;  ///< MHz

    Destination output;
};

Declaration declare(IntervisibilityOptions& options);

/// Throws InputError, Cancelled, or another std::exception, and then leaves no output.
Summary intervisibility(IntervisibilityOptions options, const Feedback& feedback = {});

}  // namespace terracast
