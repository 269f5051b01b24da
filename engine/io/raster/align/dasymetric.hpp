// Dasymetric mapping: moves what is counted for a district or a cell onto its buildings, or onto
// the ground that a mask marks. Each district or cell keeps its total.
#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/io/raster/align/counts.hpp"

namespace terracast::io {

/// Reads the points or polygons of a mask that lie near `area`, in the grid's CRS. A raster's cells
/// above 0 become polygons.
std::vector<Shape> read_sites(const RasterInput& mask, std::string_view parameter, Bounds area,
                              const InputGrid& inputs);

struct Placed {
    std::vector<Counted> parts;
    double moved = 0;  ///< The total that now lies on sites.
    double left = 0;   ///< The total of the polygons that have no site, and so stay as they are.
};

/// Shares each polygon's count among the sites in it: equally among points, or by area among
/// polygons. Counts at points stay where they are.
Placed placed_on(const std::vector<Shape>& sites, const std::vector<Counted>& parts,
                 Progress& progress);

}  // namespace terracast::io
