#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/catalogue/tool.hpp"

namespace terracast {

/// Returns the parameter's value as text that is safe to share, with no password or signature.
std::string recorded_value(const Parameter& parameter);

/// The metadata that tells how a result was made: the version, the tool and every parameter set.
std::vector<std::pair<std::string, std::string>> provenance(const Declaration& tool,
                                                            const std::string& device);

}  // namespace terracast
