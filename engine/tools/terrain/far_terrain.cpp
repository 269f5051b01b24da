#include "engine/tools/terrain/far_terrain.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/raster/read/open_raster.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast {

namespace {

/// Returns cells along a window's outline, in no order.
std::vector<Cell> outline_of(Window window) {
    constexpr std::int64_t gaps = 32;
    std::vector<Cell> cells;
    for (int step = 0; step <= gaps; ++step) {
        const int col =
            window.col + static_cast<int>((window.cols - 1) * std::int64_t{step} / gaps);
        const int row =
            window.row + static_cast<int>((window.rows - 1) * std::int64_t{step} / gaps);
        cells.insert(cells.end(), {{col, window.row},
                                   {col, window.end_row() - 1},
                                   {window.col, row},
                                   {window.end_col() - 1, row}});
    }
    return cells;
}

/// Beside a DEM with no CRS, the far terrain's coordinates are plain metres too.
Georeference placed_like(const Georeference& near, Georeference far) {
    if (!near.crs) far.crs = near.crs;
    return far;
}

std::optional<Transformation> between(const Crs& from, const Crs& to) {
    if (!from || from.same_plane_as(to)) return std::nullopt;
    return Transformation(from, to);
}

std::optional<Coordinates> moved(const std::optional<Transformation>& by, Coordinates at) {
    return by ? (*by)(at) : at;
}

}  // namespace

FarTerrain::FarTerrain(const io::InputGrid& near, const RayOptions& options)
    : near_(&near),
      reader_(near.open_heights(options.far_terrain,
                                {"far_terrain", "far_terrain_z_unit", "far_terrain_nodata"})),
      grid_(placed_like(near.grid(), reader_.georeference())),
      from_near_(between(near.grid().crs, grid_.crs)),
      geometry_(grid_, &options) {}

Coordinates FarTerrain::place_of(Cell near_cell) const {
    const std::optional<Coordinates> at = moved(from_near_, near_->grid().centre_of(near_cell));
    if (!at) return {nodata, nodata};
    // Within the raster, position_under() also knows longitudes that are 360 degrees off.
    if (const std::optional<Position> on = grid_.position_under(*at)) {
        return {on->cell.col + on->offset.cols, on->cell.row + on->offset.rows};
    }
    const Coordinates place = grid_.transform.to_grid(*at);
    return {place.x - 0.5, place.y - 0.5};
}

std::size_t FarTerrain::plan(Window cells) {
    Window under;
    for (const Cell cell : outline_of(cells)) {
        const auto [col, row] = place_of(cell);
        if (col > -1 && col < grid_.cols && row > -1 && row < grid_.rows) {
            under =
                united(under, Window::of({static_cast<int>(col), static_cast<int>(row)}).grown(2));
        } else {
            covers_near_ = false;
        }
    }
    if (under.empty()) return 0;
    tile_.targets = tile_.surroundings = overlap(under, grid_.window());
    tile_.ground = overlap(tile_.targets.grown(geometry_.halo_of(tile_.targets)), grid_.window());
    io::check_amount(reader_.name(), tile_.ground);
    return sizeof(float) * static_cast<std::size_t>(tile_.ground.size()) +
           kernels::pyramid_bytes(tile_.ground);
}

/// Coarse heights would stand above the first DEM's valleys and streets, so they count only where
/// it has none. Where it has, their median difference shows a wrong unit or datum.
void FarTerrain::give_way_to_near(GridView<float> heights, Window near_ground,
                                  Progress& progress) const {
    const Georeference& near = near_->grid();
    const std::optional<Transformation> to_near = between(grid_.crs, near.crs);
    Window shared;
    for (const Cell cell : outline_of(overlap(near_ground, near.window()))) {
        const auto [col, row] = place_of(cell);
        if (std::isnan(col + row)) continue;
        const Cell nearest{static_cast<int>(std::clamp<double>(col, 0, grid_.cols)),
                           static_cast<int>(std::clamp<double>(row, 0, grid_.rows))};
        shared = united(shared, Window::of(nearest).grown(2));
    }

    std::vector<float> differences;
    const Tiling blocks{overlap(shared, tile_.ground), 16, 16};
    for (int index = 0; index < blocks.size(); ++index) {
        std::vector<std::pair<float*, Cell>> pairs;
        Window needed;
        for (Cell cell{0, blocks[index].row}; cell.row < blocks[index].end_row(); ++cell.row) {
            for (cell.col = blocks[index].col; cell.col < blocks[index].end_col(); ++cell.col) {
                const std::optional<Coordinates> at = moved(to_near, grid_.centre_of(cell));
                const std::optional<Cell> under = at ? near.cell_under(*at) : std::nullopt;
                if (!under) continue;
                pairs.emplace_back(&heights[tile_.ground.local(cell)], *under);
                needed = united(needed, Window::of(*under));
            }
        }
        // Under a very coarse block, reading cell by cell takes less memory.
        constexpr std::int64_t most_cells = 1 << 20;
        const bool at_once = !pairs.empty() && needed.size() <= most_cells;
        Grid<float> own = at_once ? Grid<float>(needed.cols, needed.rows) : Grid<float>(1, 1);
        Progress unwatched;
        if (at_once) near_->dem().read({needed.col, needed.row}, own.view(), unwatched);
        for (const auto& [height, under] : pairs) {
            if (!at_once) near_->dem().read(under, own.view(), unwatched);
            const float near_height = own[at_once ? needed.local(under) : Cell{}];
            if (std::isnan(near_height)) continue;
            if (!std::isnan(*height)) differences.push_back(*height - near_height);
            *height = nodata;
        }
        progress.poll();
    }

    constexpr float tolerable = 20;  // m. A surface model's trees and roofs stay within it.
    const auto middle = differences.begin() + std::ssize(differences) / 2;
    std::ranges::nth_element(differences, middle);
    if (differences.size() < 9 || std::abs(*middle) <= tolerable) return;
    near_->context().warn(fmt::format(
        "`far_terrain` lies {:.0f} m {} the DEM where they overlap, so its shadows are wrong. Give "
        "both the same vertical datum, and check `far_terrain_z_unit`.",
        std::abs(*middle), *middle > 0 ? "above" : "below"));
}

void FarTerrain::read(Window near_ground, Progress& progress) {
    if (!covers_near_) {
        throw InputError(
            "`far_terrain` must cover the DEM and reach beyond it. It has {}, and the DEM {}.",
            grid_.describe(), near_->grid().describe());
    }
    const Window ground = tile_.ground;
    const auto heights = std::make_shared<Grid<float>>(ground.cols, ground.rows);
    reader_.read({ground.col, ground.row}, heights->view(), progress);
    give_way_to_near(heights->view(), near_ground, progress);
    if (std::ranges::all_of(heights->view().cells(), [](float each) { return std::isnan(each); })) {
        near_->context().warn(
            "`far_terrain` casts no shadow: it has no heights beyond the DEM's and within "
            "`max_distance`.");
    }
    tile_.heights = heights;
    geometry_.place(tile_, progress, near_->context().warn);
}

void FarTerrain::extend(DemTile& tile, const Globe& near_globe) const {
    for_each_cell(tile.nodes.view(), near_globe.nodes_for(tile.surroundings),
                  [&](Cell node, kernels::SiteNode& site) {
                      const auto [col, row] = place_of(near_globe.cell_of(node));
                      site.in_far_terrain = {static_cast<float>(col), static_cast<float>(row)};
                  });
    tile.setup.far_terrain = &tile_.setup;
    tile.setup.far_origin = {tile_.ground.col, tile_.ground.row};
}

}  // namespace terracast
