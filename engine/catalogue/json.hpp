// A tool, the devices and a run's summary as JSON, which the front ends are built on.
#pragma once

#include <string>

#include "engine/catalogue/tool.hpp"

namespace terracast {

std::string declaration_json(const Declaration& tool);
std::string devices_json();

/// Returns a run's summary as JSON, with outputs and figures under their keys. In-memory rasters
/// are left out.
std::string summary_json(const Declaration& tool, const Summary& summary);

}  // namespace terracast
