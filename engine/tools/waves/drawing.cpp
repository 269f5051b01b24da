#include "engine/tools/waves/drawing.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/io/vector/features.hpp"
#include "engine/io/vector/points.hpp"
#include "engine/io/vector/rasterize.hpp"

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

}  // namespace

Drawing::Drawing(const std::string& source, const Materials& materials, const Georeference* section,
                 const io::InputContext& context) {
    polygons_ = io::read_features(source, "shapes",
                                  section != nullptr ? *section : Georeference{1, 1}, context);
    crs_ = Crs::parse(polygons_.crs, "shapes");
    const io::Reprojection moved(crs_, section != nullptr ? section->crs : crs_);
    if (polygons_.rows.empty()) throw InputError("{} is empty.", polygons_.name);
    const MaterialColumns columns(polygons_);
    std::vector<std::pair<io::Row, Material>> polygons;
    for (io::Row row : polygons_.rows) {
        row.shape = moved(row.shape);
        if (!row.shape || row.shape.dimension() == 0)
            throw polygons_.bad_row(row, "it must be a polygon or a line");
        const bool is_bare = !MaterialColumns::is_in(polygons_.header) || columns.is_blank(row);
        const Material material =
            is_bare ? Material{}
                    : columns.at(row, std::bind_front(&Materials::named, &materials), context.warn);
        if (row.shape.dimension() == 1) {
            if (!material.is_void())
                context.warn(
                    "The lines of `shapes` are cracks, whatever their material. Make an outline a "
                    "polygon.");
            cracks_.push_back(row);
        } else if ((row.shape = row.shape.as_valid_polygons())) {
            polygons.emplace_back(row, material);
        } else {
            throw polygons_.bad_row(row, "its polygon has no area");
        }
    }
    std::ranges::stable_sort(polygons, std::greater(),
                             [](const auto& each) { return each.first.shape.area(); });
    polygons_.rows.clear();
    for (const auto& [row, material] : polygons) {
        if (std::ranges::count(materials_, material) == 0) materials_.push_back(material);
        numbers_.push_back(
            static_cast<double>(1 + std::ranges::find(materials_, material) - materials_.begin()));
        polygons_.rows.push_back(row);
    }
    if (materials_.size() > 255)
        throw InputError("{} has {} materials, and the limit is 255.", polygons_.name,
                         materials_.size());
}

Bounds Drawing::bounds() const {
    std::optional<Bounds> found;
    for (std::size_t index = 0; index < numbers_.size(); ++index) {
        if (materials_[static_cast<std::size_t>(numbers_[index]) - 1].is_void()) continue;
        const Bounds own = polygons_.rows[index].shape.bounds();
        found = enclosing(found.value_or(own), own);
    }
    if (!found)
        throw InputError(
            "With no `input`, {} needs a polygon with a field material, such as steel.",
            polygons_.name);
    return *found;
}

void Drawing::burn(GridView<Material> cells, const Georeference& grid,
                   const io::InputContext& context) const {
    io::NameList missed;
    if (!numbers_.empty()) {
        const Grid<std::uint8_t> burnt =
            io::rasterize_polygons(polygons_, numbers_, grid, context.progress);
        for_each_cell(burnt.view(), grid.window(), [&](Cell cell, int number) {
            if (number > 0) cells[cell] = materials_[number - 1];
        });
        for (auto number = numbers_.begin(); const io::Row& row : polygons_.rows) {
            const Window near_it = grid.window_touching(row.shape.bounds());
            bool is_burnt = false;
            for (int line = near_it.row; !is_burnt && !near_it.empty() && line < near_it.end_row();
                 ++line) {
                is_burnt = std::count(&burnt[{near_it.col, line}],
                                      &burnt[{near_it.col, line}] + near_it.cols, *number) > 0;
            }
            if (!is_burnt) missed.add(std::to_string(row.number));
            ++number;
        }
    }
    for (const io::Row& row : cracks_) {
        int emptied = 0;
        for (const io::Line& line : row.shape.in_short_chords().lines()) {
            for (std::size_t index = 1; index < line.size(); ++index) {
                emptied += cut(cells, grid.transform.to_grid(line[index - 1].at),
                               grid.transform.to_grid(line[index].at));
            }
        }
        if (emptied == 0) missed.add(std::to_string(row.number));
        context.progress.poll();
    }
    if (missed.count() == 0) return;
    context.warn(
        fmt::format("{} of `shapes` change no cell (rows {}). They lie outside the section, which "
                    "covers {}, or need a smaller `cell_size`.",
                    missed.count(), missed.names(), grid.describe()));
}

}  // namespace terracast::waves
