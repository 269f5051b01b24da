#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/catalogue/tool.hpp"

namespace terracast {

std::string_view version();

/// The metadata that tells how a result was made: the version, the tool and every parameter set.
std::vector<std::pair<std::string, std::string>> provenance(const Declaration& tool,
                                                            const std::string& device);

}  // namespace terracast
