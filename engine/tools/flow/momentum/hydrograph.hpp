// Reads the table `hydrograph`.
#pragma once

#include "engine/io/input_context.hpp"
#include "kernels/flow/momentum.hpp"

namespace terracast::momentum {

/// Returns the rows up to the end of the discharge, in seconds and m3/s. An empty `source` has
/// none.
std::vector<kernels::Discharge> read_hydrograph(const std::string& source,
                                                const io::InputContext& context);

}  // namespace terracast::momentum
