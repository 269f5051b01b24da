// How often an aircraft crash kills a group of people on the ground.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/risk/options.hpp"

namespace terracast {

enum class Counting : std::uint8_t { at_least, more_than };

struct SocietalRiskOptions : RiskOptions {
    std::vector<double> group_sizes{1, 3, 5, 10, 20, 40, 100, 200, 400, 1000};
    Counting counting = Counting::at_least;
    std::optional<int> contribution_size;
    Destination output;
    RasterOutput contribution;
};

Declaration declare(SocietalRiskOptions& options);
Summary societal_risk(SocietalRiskOptions options, const Feedback& feedback = {});

}  // namespace terracast
