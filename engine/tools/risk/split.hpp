// Sorts a scenario's crashes into parts whose risks add up to the whole.
#pragma once

#include "engine/tools/risk/scenario.hpp"

namespace terracast::risk {

inline constexpr auto split_names =
    std::to_array<std::string_view>({"period", "runway", "weight_class", "generation", "phase",
                                     "accident_type", "category", "route", "row", "table"});

struct Part {
    std::vector<std::string> values;  ///< One for each key.
    std::string label;                ///< Such as "runway=06, phase=landing".
    std::vector<kernels::Crashes> crashes;
};

struct Split {
    std::vector<std::string> keys;
    std::vector<Part> parts;  ///< The whole, with "all" for each key; then any parts.

    /// `crashes` are the scenario's, perhaps on other populations.
    Split(const std::vector<std::string>& split_by, const Scenario& scenario,
          const std::vector<kernels::Crashes>& crashes);
};

}  // namespace terracast::risk
