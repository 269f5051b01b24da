// The ground size of a DEM's cells. SciddicaT assumes one size for all of them.
#pragma once

#include "engine/geodesy/ground_frame.hpp"
#include "engine/io/raster/read/height_reader.hpp"
#include "engine/tools/flow/options.hpp"

namespace terracast::slide {

struct CellShape {
    double width = 0;   ///< Ground metres to the next column.
    double height = 0;  ///< Ground metres to the next row.

    double area() const { return width * height; }
    double shorter_side() const { return std::min(width, height); }
};

/// Returns a cell's sides, shortened so that their product is its area. Throws an InputError if it
/// is too skewed. `frame` must lie on the cell.
CellShape sides_of(const GroundFrame& frame, const io::HeightReader& dem);

/// Returns the shape of the DEM's middle cell. Throws an InputError if it is too skewed, or is not
/// square when the spreading rule needs it to be.
CellShape cell_shape_of(const io::HeightReader& dem, Spreading spreading);

/// Returns the shape of the middle cell of `source` if its area differs from `usual` by over 0.1%,
/// as on a large DEM in degrees. Otherwise returns `usual`.
CellShape cell_shape_at(Window source, CellShape usual, const io::HeightReader& dem,
                        Spreading spreading, const Warn& warn);

}  // namespace terracast::slide
