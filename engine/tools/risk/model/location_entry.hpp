#pragma once

#include "engine/tools/risk/model/model.hpp"
#include "engine/tools/risk/model/model_entry.hpp"

namespace terracast::risk {

/// Reads a [[density]] table of a model file, except for its `source` key.
Location location_in(ModelEntry& entry);

}  // namespace terracast::risk
