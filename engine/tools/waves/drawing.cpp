#include "engine/tools/waves/drawing.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "engine/io/vector/features.hpp"
#include "engine/io/vector/points.hpp"
#include "engine/io/vector/rasterize.hpp"
#include "engine/tools/waves/narrow_voids.hpp"

namespace terracast::waves {

namespace {

/// Empties the cells that a segment passes, each of which shares a side with the next. Returns how
/// many were not empty before. The ends are in columns and rows.
int cut(GridView<Material> cells, Coordinates from, Coordinates to) {
    // A crack may run far beyond the section.
    double first = 0;
    double last = 1;
    for (const auto [start, way, size] : {std::array{from.x, to.x - from.x, 1.0 * cells.cols},
                                          std::array{from.y, to.y - from.y, 1.0 * cells.rows}}) {
        if (way == 0 && (start < 0 || start > size)) return 0;
        if (way == 0) continue;
        first = std::max(first, std::min(-start / way, (size - start) / way));
        last = std::min(last, std::max(-start / way, (size - start) / way));
    }
    if (first > last) return 0;
    const auto cell_at = [&](double share) {
        return Cell{
            std::clamp(static_cast<int>(std::lerp(from.x, to.x, share) + 1e-6), 0, cells.cols - 1),
            std::clamp(static_cast<int>(std::lerp(from.y, to.y, share) + 1e-6), 0, cells.rows - 1)};
    };
    const auto distance_to = [&](Cell cell) {
        return std::abs((cell.col + 0.5 - from.x) * (to.y - from.y) -
                        (cell.row + 0.5 - from.y) * (to.x - from.x));
    };
    const Cell end = cell_at(last);
    int emptied = 0;
    for (Cell cell = cell_at(first);;) {
        emptied += std::exchange(cells[cell], {}).is_void() ? 0 : 1;
        if (cell == end) return emptied;
        const Cell across{cell.col + (end.col > cell.col ? 1 : -1), cell.row};
        const Cell down{cell.col, cell.row + (end.row > cell.row ? 1 : -1)};
        cell =
            cell.row == end.row || (cell.col != end.col && distance_to(across) < distance_to(down))
                ? across
                : down;
    }
}

/// CAD programs draw an area as a closed line.
io::Shape closed(const io::Shape& shape) {
    if (shape.dimension() != 1) return shape;
    const std::vector<io::Line> lines = shape.in_short_chords().lines();
    const io::Line& ring = lines.front();
    const Bounds bounds = shape.bounds();
    const double gap =
        std::hypot(ring.front().at.x - ring.back().at.x, ring.front().at.y - ring.back().at.y);
    if (lines.size() > 1 || ring.size() < 4 || gap > 1e-9 * (bounds.x_max - bounds.x_min)) {
        return shape;
    }
    std::string text = "POLYGON((";
    for (const io::Vertex& vertex : ring) text += fmt::format("{} {},", vertex.at.x, vertex.at.y);
    return io::Shape::from_wkt(text + fmt::format("{} {}))", ring.front().at.x, ring.front().at.y));
}

/// Twice the area over the outline's length, which for a strip is its thickness.
double thickness_of(const io::Shape& polygon) {
    double length = 0;
    for (const io::Line& ring : polygon.lines()) {
        for (std::size_t index = 1; index < ring.size(); ++index) {
            length += std::hypot(ring[index].at.x - ring[index - 1].at.x,
                                 ring[index].at.y - ring[index - 1].at.y);
        }
    }
    return 2 * polygon.area() / length;
}

/// In a CAD drawing, a hole may lie on the layer of its part. `polygons` have the largest first,
/// and `outlines` are the rows that were lines. Returns whether there was any.
bool open_holes(std::span<std::pair<io::Row, Material>> polygons, const std::set<int>& outlines) {
    bool has_hole = false;
    for (auto own = polygons.begin(); own != polygons.end(); ++own) {
        const io::Shape& shape = own->first.shape;
        if (!outlines.contains(own->first.number) || own->second.is_void()) continue;
        const auto around =
            std::find_if(std::reverse_iterator(own), polygons.rend(),
                         [&, bounds = shape.bounds()](const auto& other) {
                             return meet(bounds, other.first.shape.bounds()) &&
                                    other.first.shape.area() > 1.001 * shape.area() &&
                                    !shape.without(other.first.shape);
                         });
        if (around == polygons.rend() || around->second != own->second) continue;
        own->second = {};
        has_hole = true;
    }
    return has_hole;
}

}  // namespace

Drawing::Drawing(const std::string& source, const Materials& materials, const Georeference* section,
                 const io::InputContext& context) {
    polygons_ = io::read_features(source, "shapes",
                                  section != nullptr ? *section : Georeference{1, 1}, context);
    crs_ = Crs::parse(polygons_.crs, "shapes");
    const io::Reprojection moved(crs_, section != nullptr ? section->crs : crs_);
    if (polygons_.rows.empty()) throw InputError("{} is empty.", polygons_.name);
    const MaterialColumns columns(polygons_);
    columns.check_unused({}, /*is_drawing=*/true);
    lies_on_nothing_ = section == nullptr;
    std::set<int> outlines;
    std::vector<std::pair<io::Row, Material>> polygons;
    for (io::Row row : polygons_.rows) {
        row.shape = moved(row.shape);
        if (!row.shape || row.shape.dimension() == 0) {
            throw polygons_.bad_row(row, "it must be a polygon or a line");
        }
        const Material material =
            columns.is_blank(row)
                ? Material{}
                : columns.at(row, std::bind_front(&Materials::named, &materials), context.warn);
        if (row.shape.dimension() == 1) outlines.insert(row.number);
        row.shape = closed(row.shape);
        if (row.shape.dimension() == 1) {
            if (!material.is_void()) {
                context.warn(
                    "The open lines of `shapes` are cracks, whatever their material. Join an "
                    "outline's pieces into one closed line.");
            }
            cracks_.push_back(row);
            continue;
        }
        row.shape = row.shape.as_valid_polygons();
        if (!row.shape) throw polygons_.bad_row(row, "its polygon has no area");
        polygons.emplace_back(row, material);
    }
    std::ranges::stable_sort(polygons, std::greater(),
                             [](const auto& each) { return each.first.shape.area(); });
    if (open_holes(polygons, outlines)) {
        context.warn(
            "A closed line of `shapes` lies within an area of its own material, and is taken as a "
            "hole.");
    }
    polygons_.rows.clear();
    for (const auto& [row, material] : polygons) {
        if (std::ranges::count(materials_, material) == 0) materials_.push_back(material);
        numbers_.push_back(
            static_cast<double>(1 + std::ranges::find(materials_, material) - materials_.begin()));
        polygons_.rows.push_back(row);
    }
    if (materials_.size() > 255) {
        throw InputError("{} has {} materials, and the limit is 255.", polygons_.name,
                         materials_.size());
    }
}

Bounds Drawing::bounds() const {
    std::optional<Bounds> found;
    for (std::size_t index = 0; index < numbers_.size(); ++index) {
        if (materials_[static_cast<std::size_t>(numbers_[index]) - 1].is_void()) continue;
        const Bounds own = polygons_.rows[index].shape.bounds();
        found = enclosing(found.value_or(own), own);
    }
    if (!found) {
        throw InputError(
            "With no `input`, {} needs a polygon with a field material, such as steel.",
            polygons_.name);
    }
    return *found;
}

void Drawing::burn(GridView<Material> cells, const Georeference& grid,
                   const io::InputContext& context) const {
    io::NameList missed;
    io::NameList thin;
    std::vector<io::Row> cracks = cracks_;
    NarrowVoids narrow;
    if (!numbers_.empty()) {
        const Grid<std::uint8_t> burnt =
            io::rasterize_polygons(polygons_, numbers_, grid, context.progress);
        for_each_cell(burnt.view(), grid.window(), [&](Cell cell, int number) {
            if (number > 0) cells[cell] = materials_[number - 1];
        });
    }
    for (auto number = numbers_.begin(); const io::Row& row : polygons_.rows) {
        const bool is_void = materials_[static_cast<std::size_t>(*number++) - 1].is_void();
        narrow.add(values_of(row.shape.lines(),
                             [&](const io::Line& ring) {
                                 return values_of(ring, [&](const io::Vertex& each) {
                                     return grid.transform.to_grid(each.at);
                                 });
                             }),
                   is_void, grid.window());
        if (grid.window_touching(row.shape.bounds()).empty()) {
            missed.add(std::to_string(row.number));
        } else if (thickness_of(row.shape) < 1.5 * grid.transform.x_per_col) {
            // Its cells may touch only at their corners, or not at all.
            thin.add(std::to_string(row.number));
            if (is_void) cracks.push_back(row);
        }
    }
    if (thin.count() > 0) {
        context.warn(fmt::format(
            "{} of `shapes` are hardly a cell thick (rows {}). A void then becomes a crack, and "
            "any other material may have gaps. A smaller `cell_size` keeps their size.",
            thin.count(), thin.names()));
    }
    for (const io::Row& row : cracks) {
        int emptied = 0;
        for (const io::Line& line : row.shape.in_short_chords().lines()) {
            for (std::size_t index = 1; index < line.size(); ++index) {
                emptied += cut(cells, grid.transform.to_grid(line[index - 1].at),
                               grid.transform.to_grid(line[index].at));
            }
        }
        if (emptied == 0 && row.shape.dimension() == 1) missed.add(std::to_string(row.number));
        context.progress.poll();
    }
    if (narrow.cut(cells, lies_on_nothing_) > 0 && thin.count() == 0) {
        context.warn(
            "`shapes` have a notch or a gap that is under a cell wide, and becomes a crack. A "
            "smaller `cell_size` keeps its size.");
    }
    if (missed.count() == 0) return;
    context.warn(
        fmt::format("{} of `shapes` change no cell (rows {}). They lie in a void, or outside the "
                    "section, which covers {}.",
                    missed.count(), missed.names(), grid.describe()));
}

}  // namespace terracast::waves
