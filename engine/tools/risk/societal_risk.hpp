// The societal_risk tool. docs/details/risk.md has the method.
#pragma once

#include "engine/tools/risk/options.hpp"

namespace terracast {

enum class Counting : std::uint8_t { at_least, more_than };

struct SocietalRiskOptions : RiskOptions, CriterionOptions {
    std::vector<double> group_sizes{1, 3, 5, 10, 20, 40, 100, 200, 400, 1000};
    Counting counting = Counting::at_least;
    std::optional<int> contribution_size;
    Destination output;
    RasterOutput contribution;
};

Declaration declare(SocietalRiskOptions& options);
TERRACAST_API Summary societal_risk(SocietalRiskOptions options, const Feedback& feedback = {});

}  // namespace terracast
