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

/// What a run's results depend on: its tool, its parameters but for those of the machine
/// and the outputs' names, and the size and time of its files.
std::map<std::string, std::string> fingerprint_of(const Declaration& tool,
                                                  const std::vector<std::string>& input_files);

}  // namespace terracast
