#pragma once

#include "engine/risk/model.hpp"
#include "engine/risk/model_entry.hpp"

namespace terracast::risk {

/// Reads a [[density]], all but its source.
Location location_in(ModelEntry& entry);

}  // namespace terracast::risk
