#include "engine/tools/detection/object_outputs.hpp"

#include "engine/tools/detection/search.hpp"

namespace terracast::detection {

namespace {

/// A square stays upright, since its turn says nothing of the object's outline.
Object as_drawn(Object object) {
    if (std::abs(object.box.width - object.box.height) < 0.1 * object.box.width) {
        object.rotation = 0;
    }
    return object;
}

}  // namespace

Features features_of(std::span<const Object> objects, const Imagery& imagery, Geometry geometry) {
    const GeoTransform& grid = imagery.grid().transform;
    const auto shape_of = [&](const Object& object) {
        const Box& box = object.box;
        if (geometry == Geometry::point) return io::Shape::point(grid.to_map(box.x, box.y));
        const Placement placed = Placement::turned({box.width / 2, box.height / 2}, {box.x, box.y},
                                                   as_drawn(object).rotation);
        const auto corner = [&](double col, double row) {
            return grid.to_map(placed(col, row).cols, placed(col, row).rows);
        };
        const Coordinates first = corner(0, 0);
        const Coordinates right = corner(box.width, 0);
        const Coordinates below = corner(0, box.height);
        return io::Shape::outline({first.x, right.x - first.x, below.x - first.x, first.y,
                                   right.y - first.y, below.y - first.y},
                                  {0, 0, 1, 1});
    };
    const auto metres = [&](double Box::* side) {
        return values_of(objects, [&](const Object& each) {
            return static_cast<float>(each.box.*side * imagery.cell_size());
        });
    };
    return {{{"score", values_of(objects, &Object::score)},
             {"windows", values_of(objects, &Object::windows)},
             {"width_m", metres(&Box::width)},
             {"height_m", metres(&Box::height)},
             {"rotation", values_of(objects, &Object::rotation)}},
            values_of(objects, shape_of),
            imagery.grid().crs.wkt(),
            geometry};
}

Grid<float> ObjectMaps::zeros_on(Window tile, Progress& progress) {
    Grid<float> cells = imagery_->read_own(tile, progress);
    const Grid<std::uint8_t> marks = area_->marks_on(imagery_->own_grid().part(tile), progress);
    std::ranges::transform(
        cells.view().cells(), marks.view().cells(), cells.view().data,
        [](float value, int mark) { return std::isnan(value) || mark == 0 ? nodata : 0; });
    return cells;
}

void ObjectMaps::write_scores(io::RasterSink& sink, Progress& progress) {
    const Georeference& own = imagery_->own_grid();
    const GeoTransform& square = imagery_->grid().transform;
    const std::vector<Box> boxes =
        values_of(objects_, [](const Object& each) { return bounds_of(as_drawn(each)); });
    const std::vector<Window> places = values_of(boxes, [&](const Box& box) {
        const GeoTransform stretched{0, box.width, 0, 0, 0, box.height};
        Bounds bounds{HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL};
        for (const Coordinates way : {stretched.to_map(-0.5, -0.5), stretched.to_map(0.5, -0.5),
                                      stretched.to_map(-0.5, 0.5), stretched.to_map(0.5, 0.5)}) {
            const Coordinates at = square.to_map(box.x + way.x, box.y + way.y);
            bounds = enclosing(bounds, {at.x, at.x, at.y, at.y});
        }
        return own.window_touching(bounds);
    });
    for (int index = 0; index < tiles().size(); ++index) {
        const Window tile = tiles()[index];
        Grid<float> scores = zeros_on(tile, progress);
        // The best come first, and so are drawn last.
        for (std::size_t each = boxes.size(); each-- > 0;) {
            const Window part = overlap(places[each], tile);
            for (Cell cell{0, part.row}; cell.row < part.end_row(); ++cell.row) {
                for (cell.col = part.col; cell.col < part.end_col(); ++cell.col) {
                    const Coordinates at = square.to_grid(own.centre_of(cell));
                    float& score = scores[tile.local(cell)];
                    if (!std::isnan(score) &&
                        overlap_of(boxes[each], {at.x + 1e-4, at.y + 1e-4}) > 0) {
                        score = objects_[each].score;
                    }
                }
            }
        }
        sink.put(0, tile, scores.view(), progress);
    }
}

void ObjectMaps::write_density(io::RasterSink& sink, double metres, Progress& progress) {
    const Georeference& own = imagery_->own_grid();
    const GeoTransform& square = imagery_->grid().transform;
    const Window all = imagery_->grid().window();
    // The blocks share out the square grid evenly.
    const auto count_along = [&](int cells) {
        return static_cast<int>(std::clamp(std::round(cells * imagery_->cell_size() / metres), 1.0,
                                           std::min(cells, 2000) * 1.0));
    };
    struct Block {
        double objects = 0;
        double square_metres = 0;
    };
    Grid<Block> blocks(count_along(all.cols), count_along(all.rows), Block{});
    const auto block_at = [&](Coordinates at) -> Block& {
        return blocks[{std::clamp(static_cast<int>(at.x * blocks.cols() / all.cols + 1e-6), 0,
                                  blocks.cols() - 1),
                       std::clamp(static_cast<int>(at.y * blocks.rows() / all.rows + 1e-6), 0,
                                  blocks.rows() - 1)}];
    };
    for (const Object& each : objects_) ++block_at({each.box.x, each.box.y}).objects;
    const double cell_area = std::pow(imagery_->cell_size(), 2) *
                             std::abs(own.transform.determinant() / square.determinant());
    for (const bool writes : {false, true}) {
        for (int index = 0; index < tiles().size(); ++index) {
            Grid<float> cells = zeros_on(tiles()[index], progress);
            for_each_cell(cells.view(), tiles()[index], [&](Cell cell, float& value) {
                if (std::isnan(value)) return;
                Block& block = block_at(square.to_grid(own.centre_of(cell)));
                if (!writes) block.square_metres += cell_area;
                value = static_cast<float>(1e4 * block.objects / block.square_metres);
            });
            if (writes) sink.put(0, tiles()[index], cells.view(), progress);
        }
    }
}

}  // namespace terracast::detection
