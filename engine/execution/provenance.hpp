#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/catalogue/tool.hpp"

namespace terracast {

/// As text that can be passed on, with no password or signature in it.
std::string recorded_value(const Parameter& parameter);

/// The metadata that tells how a result was made: the version, the tool and every parameter set.
std::vector<std::pair<std::string, std::string>> provenance(const Declaration& tool,
                                                            const std::string& device);

}  // namespace terracast
