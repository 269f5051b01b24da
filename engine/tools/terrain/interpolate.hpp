#pragma once

#include "engine/geodesy/georeference.hpp"

namespace terracast {

/// Returns the ground's height at a position: bilinear between the four cell centres around it, or
/// on the flank of a diagonal wall if they form one. Neighbours that are nodata or off the grid are
/// left out. Returns nodata if the position's own cell is nodata.
float interpolated_height(GridView<const float> heights, Position place);

}  // namespace terracast
