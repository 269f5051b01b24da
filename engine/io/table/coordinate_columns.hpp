// Finds a table's coordinates by the names of its columns, and makes points of them.
#pragma once

#include <array>

#include "engine/io/table/read_table.hpp"

namespace terracast::io {

bool has_coordinate_columns(const Row& header, const TableOptions& options);

/// Gives each row its point, and the table a CRS if they are longitudes and latitudes. If several
/// pairs of columns match, uses the one that puts most rows on `grid`, which may be null.
/// Returns that pair, x first.
std::array<std::size_t, 2> place_by_coordinates(InputTable& table, const Georeference* grid,
                                                const InputContext& context);

}  // namespace terracast::io
