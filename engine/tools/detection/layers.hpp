// The layers that go with an image: boxes around objects, and the area that counts.
#pragma once

#include "engine/io/input_grid.hpp"
#include "kernels/detection/boxes.hpp"

namespace terracast::io {
class PreparedShape;
}

namespace terracast::detection {

using kernels::detection::Box;

/// The upright box around a polygon or a point, in the columns and rows of a grid.
Box box_of(const io::InputTable& table, const io::Row& row, const GeoTransform& grid);

class Area {
public:
    /// With no `source`, it covers everything.
    Area(const std::string& source, const io::InputGrid& inputs);
    explicit Area(const io::InputTable& polygons, const GeoTransform& grid);

    explicit operator bool() const { return static_cast<bool>(shape_); }

    /// These take columns and rows.
    bool covers(double col, double row) const;
    bool touches(Window cells) const;

    Window window_in(const Georeference& grid) const {
        return shape_ ? grid.window_touching(shape_.bounds()) : grid.window();
    }

    /// Returns 1 on the cells of any grid in the same CRS whose centres it covers.
    Grid<std::uint8_t> marks_on(const Georeference& grid, Progress& progress) const;

private:
    GeoTransform grid_;
    io::Shape shape_;
    std::shared_ptr<const io::PreparedShape> prepared_;
};

}  // namespace terracast::detection
