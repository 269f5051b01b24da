// The slope down which a river leaves the DEM. The last two cells say little of it: they may be
// level, which would dam the river, or rough, which would draw it down.
#pragma once

#include "kernels/flow/momentum_flows.hpp"

namespace terracast::momentum {

/// The cells around an edge that decide its slope.
inline constexpr int outfall_reach = 128;

/// Returns the slope for each of `cells` that lies at an edge, and 0 for the others. `heights`
/// cover them, grown by outfall_reach.
Grid<float> outfall_of(const kernels::BedCells& cells, GridView<const float> heights);

}  // namespace terracast::momentum
