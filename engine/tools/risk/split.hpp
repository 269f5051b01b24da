// Sorts a scenario's crashes into parts whose risks add up to the whole.
#pragma once

#include "engine/tools/risk/scenario.hpp"

namespace terracast::risk {

inline constexpr auto split_names =
    std::to_array<std::string_view>({"period", "runway", "weight_class", "generation", "phase",
                                     "accident_type", "category", "route", "row", "table"});

struct Part {
    std::vector<std::string> values;  ///< The part's value for each of Split::keys.
    std::string label;                ///< Such as "runway=06, phase=landing".
    std::vector<kernels::Crashes> crashes;
};

struct Split {
    std::vector<std::string> keys;
    /// First the whole traffic, with "all" for each key, then its parts, if any.
    std::vector<Part> parts;

    /// Groups `crashes` by the keys in `split_by`. They must be the scenario's crashes, in order,
    /// though their populations may differ.
    Split(const std::vector<std::string>& split_by, const Scenario& scenario,
          const std::vector<kernels::Crashes>& crashes);
};

}  // namespace terracast::risk
