// The automaton tool. docs/rule-language.md has its language.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/tools/rules/options.hpp"

namespace terracast {

enum class AutomatonExample : std::uint8_t { life, heat, wildfire, sciddica };
enum class AutomatonBoundary : std::uint8_t { fixed, wrap };

struct AutomatonOptions : RuleOptions {
    std::string rule;
    std::optional<AutomatonExample> example;
    int steps = 100;
    bool volume = false;
    AutomatonBoundary boundary = AutomatonBoundary::fixed;
    int members = 1;
    std::optional<int> snapshot_every;
    RasterOutput snapshots;
    RasterOutput mean;
    Destination totals;
};

Declaration declare(AutomatonOptions& options);
TERRACAST_API Summary automaton(AutomatonOptions options, const Feedback& feedback = {});

}  // namespace terracast
