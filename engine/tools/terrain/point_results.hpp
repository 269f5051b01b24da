// What the tables and plots of results at points have in common.
#pragma once

#include <span>

#include "engine/io/table/table.hpp"
#include "engine/io/vector/points.hpp"

namespace terracast {

/// Where a point's results hold.
using PlaceOf = std::function<Coordinates(const io::PlacedPoint&)>;

/// The columns point, name, x and y, with that many rows for each point. x and y are the centre of
/// its cell, in the DEM's CRS.
Table point_columns(std::span<const io::PlacedPoint> points, std::size_t rows_each,
                    const PlaceOf& place_of);

/// As many as one plot can show, with a warning if that is not all.
std::span<const io::PlacedPoint> plotted(std::span<const io::PlacedPoint> points, const Warn& warn);

std::string title_of(const io::PlacedPoint& point);

}  // namespace terracast
