#pragma once

#include "engine/geodesy/globe.hpp"
#include "engine/tools/rules/language/compile.hpp"

namespace terracast::rules {

/// Fills one quantity for `part` of the globe's raster into the cells that start at `first`,
/// `stride` a row. It is interpolated between the globe's nodes, to about 1 part in a million.
void fill_geodetic(const Globe& globe, Geodetic which, Window part, double* first, int stride,
                   Progress& progress);

}  // namespace terracast::rules
