#include "engine/tools/detection/layers.hpp"

#include "engine/io/vector/prepared_shape.hpp"
#include "engine/io/vector/rasterize.hpp"

namespace terracast::detection {

Box box_of(const io::InputTable& table, const io::Row& row, const GeoTransform& grid) {
    if (row.shape.dimension() == 1) {
        throw table.bad_row(row, "it is a line, and must be a polygon or a point");
    }
    Bounds bounds{HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL};
    const io::Shape straight =
        row.shape.dimension() == 2 ? row.shape.as_valid_polygons() : io::Shape();
    for (const io::Line& ring : (straight ? straight : row.shape).lines()) {
        for (const io::Vertex& vertex : ring) {
            const auto [col, line] = grid.to_grid(vertex.at);
            bounds = enclosing(bounds, {col, col, line, line});
        }
    }
    return {(bounds.x_min + bounds.x_max) / 2, (bounds.y_min + bounds.y_max) / 2,
            bounds.x_max - bounds.x_min, bounds.y_max - bounds.y_min};
}

Area::Area(const io::InputTable& polygons, const GeoTransform& grid) : grid_(grid) {
    std::vector<io::Shape> shapes;
    for (const io::Row& row : polygons.rows) {
        if (row.shape && row.shape.dimension() != 2) {
            throw polygons.bad_row(row, "it must be a polygon");
        }
        if (const io::Shape valid = row.shape ? row.shape.as_valid_polygons() : io::Shape()) {
            shapes.push_back(valid);
        }
    }
    if (shapes.empty()) throw InputError("{} has no polygon.", polygons.name);
    // Joining them in pairs keeps the shapes small for as long as it can.
    for (std::size_t apart = 1; apart < shapes.size(); apart *= 2) {
        for (std::size_t index = 0; index + apart < shapes.size(); index += 2 * apart) {
            shapes[index] = shapes[index].with(shapes[index + apart]);
        }
    }
    shape_ = shapes.front();
    prepared_ = std::make_shared<const io::PreparedShape>(shape_);
}

Area::Area(const std::string& source, const io::InputGrid& inputs) {
    if (source.empty()) return;
    *this = Area(inputs.read_features(source, "area"), inputs.grid().transform);
    if (!touches(inputs.grid().window())) {
        throw InputError("`area` marks no cell within {}. Check its CRS.",
                         inputs.grid().describe());
    }
}

bool Area::covers(double col, double row) const {
    return !shape_ || prepared_->covers(grid_.to_map(col, row));
}

bool Area::touches(Window cells) const {
    return !shape_ || prepared_->clip(io::Shape::outline(grid_, cells));
}

Grid<std::uint8_t> Area::marks_on(const Georeference& grid, Progress& progress) const {
    if (!shape_) return {grid.cols, grid.rows, 1};
    return io::rasterize_polygons({.rows = {{.shape = shape_}}}, {1}, grid, progress);
}

}  // namespace terracast::detection
