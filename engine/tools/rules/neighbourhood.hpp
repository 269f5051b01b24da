#pragma once

#include "engine/tools/rules/language/compile.hpp"
#include "engine/tools/rules/options.hpp"

namespace terracast::rules {

bool is_hexagonal(const RuleOptions& options);

/// Returns the neighbours of a named neighbourhood layer by layer and row by row, or typed offsets
/// in their own order.
std::vector<Displacement> neighbours_for(const RuleOptions& options, bool is_volume);

}  // namespace terracast::rules
