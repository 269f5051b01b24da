// The one size on the ground that a flow takes all of a DEM's cells to have.
#pragma once

#include "engine/io/raster/height_reader.hpp"
#include "engine/tools/flow/options.hpp"

namespace terracast::slide {

struct CellShape {
    double width = 0;   ///< Ground metres to the next column,
    double height = 0;  ///< and to the next row.

    double area() const { return width * height; }
    double shorter_side() const { return std::min(width, height); }
};

/// That of the cell in the DEM's middle. Cells that the rule cannot take are an InputError.
CellShape cell_shape_of(const io::HeightReader& dem, Spreading spreading);

/// That in the middle of `source` instead, if it differs by over 0.1%, as on a large DEM in
/// degrees.
CellShape cell_shape_at(Window source, CellShape usual, const io::HeightReader& dem,
                        Spreading spreading, const Warn& warn);

}  // namespace terracast::slide
