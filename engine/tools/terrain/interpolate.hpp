#pragma once

#include "engine/geodesy/georeference.hpp"

namespace terracast {

/// The height of the ground at a place, bilinear between the four centres around it, or on a
/// diagonal wall's flank if they make one. Those that are nodata or off the grid are left out.
/// Nodata if the place's own cell is.
float interpolated_height(GridView<const float> heights, Position place);

}  // namespace terracast
