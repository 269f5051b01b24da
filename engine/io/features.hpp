// Rows with shapes, from a vector layer or from a table that has coordinates.
#pragma once

#include "engine/io/sheet.hpp"

namespace terracast::io {

/// Gives the rows of a table their shapes from a column of WKT, from x and y, or from lon and lat.
/// A layer has its own already.
void place_rows(Sheet& sheet);

Sheet read_features(const std::string& source, std::string_view parameter, Progress& progress,
                    const Georeference* near = nullptr);

/// Shapes with no CRS are taken to be in that one, with a warning unless they come from a plain
/// table.
Reprojection reprojection_to(const Crs& crs, const Sheet& sheet, const Warn& warn);

/// Transforms the shapes so, and loses any that has no place in the grid's CRS.
void move_to(const Georeference& grid, Sheet& sheet, const Warn& warn, Progress& progress);

}  // namespace terracast::io
