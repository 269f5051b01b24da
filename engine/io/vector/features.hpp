// Rows with shapes, from a vector layer or from a table that has coordinates.
#pragma once

#include "engine/io/table/read_table.hpp"

namespace terracast::io {

/// True if a header has a column of WKT, or columns of coordinates.
bool has_place_columns(const Row& header, const TableOptions& options);

/// Gives the rows of a table their shapes, from a column of WKT or from columns of coordinates. A
/// layer has its own already. `grid`, which may be null, is where they are expected.
void place_rows(InputTable& table, const Georeference* grid, const InputContext& context);

enum class Keep : std::uint8_t { all, near_grid };

/// Reads features from a layer or a table. The shapes stay in their own CRS.
InputTable read_features(const std::string& source, std::string_view parameter,
                         const Georeference& grid, const InputContext& context,
                         Keep keep = Keep::all);

/// Returns the vertices of a layer that must hold one line, with any arcs as chords.
std::vector<Coordinates> only_line_of(const InputTable& table, std::string_view parameter);

/// Returns the reprojection from the table's CRS to the grid's. Shapes with no CRS are taken to be
/// in the grid's, with a warning unless they come from a plain table.
Reprojection reprojection_to(const Georeference& grid, const InputTable& table, const Warn& warn);

/// Reprojects the table's shapes to the grid's CRS, and clears any that cannot be transformed.
void move_to(const Georeference& grid, InputTable& table, const Warn& warn, Progress& progress);

}  // namespace terracast::io
