// Woods and buildings that block sight lines while observers and targets stand on the ground.
#pragma once

#include <cstdint>

#include "engine/errors.hpp"
#include "kernels/common/grid.hpp"

namespace terracast {

enum class ScreeningHeights : std::uint8_t { absolute, above_ground };

/// Turns `screening` into the surface that blocks: itself, or the ground where that is higher or
/// the screening is nodata. Warns where it seems to be of the other kind, or lies elsewhere.
void stand_on_ground(GridView<float> screening, GridView<const float> ground,
                     ScreeningHeights heights, const Warn& warn);

}  // namespace terracast
