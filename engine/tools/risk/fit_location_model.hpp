// The fit_location_model tool. docs/risk-fitting.md has the method.
#pragma once

#include "engine/tools/risk/options.hpp"

namespace terracast {

enum class FittedAircraft : std::uint8_t { light, heavy };

/// The accidents that give the shares of a model's densities.
enum class ShareBasis : std::uint8_t { severe, all };

struct FitLocationModelOptions : RunOptions {
    std::string accidents;
    FittedAircraft aircraft = FittedAircraft::light;
    std::optional<ShareBasis> shares;  ///< If not set, the severe ones where the table tells them.
    double window = 5000;
    int folds = 5;
    int bootstrap = 50;
    int seed = 1;
    int max_iterations = 2000;
    std::string name = "fitted";
    std::string source;
    Destination output;
    Destination report;
    Destination scores;
};

Declaration declare(FitLocationModelOptions& options);
TERRACAST_API Summary fit_location_model(FitLocationModelOptions options,
                                         const Feedback& feedback = {});

}  // namespace terracast
