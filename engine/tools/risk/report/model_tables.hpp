#pragma once

#include "engine/io/report/page.hpp"
#include "engine/tools/risk/scenario.hpp"

namespace terracast::risk {

/// Adds each model in use, with its source and its limits, and then the entries that were used.
void add_models(const Scenario& scenario, Page& page);

}  // namespace terracast::risk
