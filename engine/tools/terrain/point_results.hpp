// Helpers shared by the tools that write tables and plots of results at points.
#pragma once

#include <span>

#include "engine/io/table/table.hpp"
#include "engine/io/vector/points.hpp"

namespace terracast {

/// Returns the map coordinates at which a point's results were computed.
using PlaceOf = std::function<Coordinates(const io::PlacedPoint&)>;

/// Returns the columns point, name, x and y, with `rows_each` rows for each point. x and y come
/// from `place_of`, and are in the DEM's CRS.
Table point_columns(std::span<const io::PlacedPoint> points, std::size_t rows_each,
                    const PlaceOf& place_of);

/// Returns the first points, as many as one plot can show. Warns if any are left out.
std::span<const io::PlacedPoint> plotted(std::span<const io::PlacedPoint> points, const Warn& warn);

std::string title_of(const io::PlacedPoint& point);

}  // namespace terracast
