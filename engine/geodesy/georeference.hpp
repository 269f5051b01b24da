// Where a raster's cells lie on the map.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/coordinates.hpp"
#include "engine/geodesy/crs.hpp"

namespace terracast {

/// A position on a grid: the cell that it lies in, and its offset from that cell's centre.
struct Position {
    Cell cell;
    GridOffset offset;
};

struct Georeference {
    int cols = 0;
    int rows = 0;
    GeoTransform transform;
    Crs crs;
    bool is_placed = true;  ///< False for an image with no position, whose transform means nothing.

    Window window() const { return {0, 0, cols, rows}; }
    Bounds bounds(Window part) const;
    Georeference part(Window window) const;

    /// Returns the cell that contains a point in this CRS, or nothing if it is outside the raster.
    std::optional<Cell> cell_under(Coordinates at) const;
    Coordinates centre_of(Cell cell) const {
        return transform.to_map(cell.col + 0.5, cell.row + 0.5);
    }

    std::optional<Position> position_under(Coordinates at) const;
    Coordinates coordinates_of(Position place) const {
        return transform.to_map(place.cell.col + 0.5 + place.offset.cols,
                                place.cell.row + 0.5 + place.offset.rows);
    }

    /// Returns a point's position on the grid. If it is outside, throws an InputError that names
    /// `parameter`, the point and the extent.
    Position position_of(const Point& point, std::string_view parameter, const Warn& warn) const;

    /// Returns the cells that an extent touches. Throws an InputError if there are none.
    Window window_of(const Extent& extent, std::string_view parameter, const Warn& warn) const;

    /// The cells that a rectangle in this CRS touches, which may be none.
    Window window_touching(Bounds area) const;

    /// Returns the cells that a rectangle touches on each side of a seam in longitude. Each window
    /// comes with this georeference, shifted by 360 degrees where needed to lie on that side.
    std::vector<std::pair<Georeference, Window>> sides_touching(Bounds area) const;

    /// Returns the window that another grid in this CRS occupies in this one, or nothing if their
    /// cells do not line up.
    std::optional<Window> place_of(const Georeference& other) const;

    /// Warns if the input called `name` is in a CRS that reaches this one only by a ballpark shift.
    void check_datum_shift(const Crs& other, const std::string& name, const Warn& warn) const;

    /// Whether the cell size and bounds suggest degrees. True of most rasters in degrees, and of
    /// few in metres.
    bool looks_like_degrees() const;

    /// Describes the extent for messages: "x 376314 to 412224, y 3788628 to 3807918 (WGS 84 / UTM
    /// zone 11N)".
    std::string describe() const;
};

/// Formats a point or an extent as users type it.
std::string to_text(const Point& point);
std::string to_text(const Extent& extent);

}  // namespace terracast
