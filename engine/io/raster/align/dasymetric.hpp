// Dasymetric mapping: moves what is counted for a district or a cell onto its buildings, or onto
// the ground that a mask marks. Each district or cell keeps its total.
#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/io/raster/align/counts.hpp"

namespace terracast::io {

struct Sites {
    std::vector<Shape> shapes;  ///< All points, or all polygons. There is at least one.
    Shape known;  ///< A raster's outline. A layer does not tell where it was cut off, so has none.
};

/// Reads the points or polygons of a mask that lie near `area`, in the grid's CRS. A raster's cells
/// above 0 become polygons.
Sites read_sites(const RasterInput& mask, std::string_view parameter, Bounds area,
                 const InputGrid& inputs);

struct Placed {
    std::vector<Counted> parts;
    double moved = 0;  ///< The total that now lies on sites.
    double left = 0;   ///< The total of the ground that has no site, and so stays as it is.
    /// The part of `moved` whose polygons lie mostly beyond all of a layer's sites.
    double from_beyond = 0;
};

/// Shares each polygon's count among the sites in it: equally among points, or by area among
/// polygons. Counts at points stay where they are, and so does the share beyond `sites.known`.
Placed placed_on(const Sites& sites, const std::vector<Counted>& parts, Progress& progress);

}  // namespace terracast::io
