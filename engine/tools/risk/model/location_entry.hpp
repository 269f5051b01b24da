#pragma once

#include "engine/tools/risk/model/model.hpp"
#include "engine/tools/risk/model/model_entry.hpp"

namespace terracast::risk {

/// Reads a [[density]], all but its source.
Location location_in(ModelEntry& entry);

}  // namespace terracast::risk
