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

std::size_t FarTerrain::plan(Window cells, int grids) {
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
    if (grids > 0) {
        tile_.surroundings =
            overlap(under.grown(geometry_.surrounding_halo_of(tile_.targets)), grid_.window());
    }
    tile_.ground =
        overlap(tile_.surroundings.grown(geometry_.halo_of(tile_.surroundings)), grid_.window());
    io::check_amount(reader_.name(), tile_.ground);
    return sizeof(float) *
               static_cast<std::size_t>(tile_.ground.size() + grids * tile_.surroundings.size()) +
           kernels::pyramid_bytes(tile_.ground);
}

/// Reads scattered cells of the first DEM, in one window unless that would be large.
std::vector<float> FarTerrain::near_heights(std::span<const Cell> cells) const {
    Window needed;
    for (const Cell cell : cells) needed = united(needed, Window::of(cell));
    constexpr std::int64_t most_cells = 1 << 20;
    const bool at_once = !cells.empty() && needed.size() <= most_cells;
    Grid<float> window = at_once ? Grid<float>(needed.cols, needed.rows) : Grid<float>(1, 1);
    Progress unwatched;
    if (at_once) near_->dem().read({needed.col, needed.row}, window.view(), unwatched);
    return values_of(cells, [&](Cell cell) {
        if (!at_once) near_->dem().read(cell, window.view(), unwatched);
        return window[at_once ? needed.local(cell) : Cell{}];
    });
}

/// Returns the median height of the far terrain above the first DEM. Its samples span all of that,
/// so that it does not depend on `extent`.
float FarTerrain::excess_over_near(Progress& progress) {
    constexpr int side = 15;
    const Georeference& near = near_->grid();
    const std::optional<Transformation> to_near = between(grid_.crs, near.crs);
    std::vector<Cell> cells;
    std::vector<float> far_heights;
    for (int index = 0; index < side * side; ++index, progress.poll()) {
        const auto along = [](int count, int step) {
            return static_cast<int>(count * (step + 0.5) / side);
        };
        const auto at =
            moved(from_near_,
                  near.centre_of({along(near.cols, index % side), along(near.rows, index / side)}));
        const std::optional<Cell> far = at ? grid_.cell_under(*at) : std::nullopt;
        const auto centre = far ? moved(to_near, grid_.centre_of(*far)) : std::nullopt;
        const std::optional<Cell> under = centre ? near.cell_under(*centre) : std::nullopt;
        if (!far || !under) continue;
        cells.push_back(*under);
        reader_.read(*far, {&far_heights.emplace_back(), 1, 1}, progress);
    }
    std::vector<float> differences = near_heights(cells);
    std::ranges::transform(far_heights, differences, differences.begin(), std::minus());
    std::erase_if(differences, [](float each) { return std::isnan(each); });
    if (differences.empty()) return 0;
    std::ranges::sort(differences);
    return differences[differences.size() / 2];
}

/// Returns, for each of `cells` whose centre lies on the first DEM, the lowest of 3 x 3 of that
/// DEM's heights within it. The others are nodata.
Grid<float> FarTerrain::lowest_of_near(Window cells, Progress& progress) const {
    const Georeference& near = near_->grid();
    const std::optional<Transformation> to_near = between(grid_.crs, near.crs);
    const auto near_cell = [&](Position place) {
        const std::optional<Coordinates> at = moved(to_near, grid_.coordinates_of(place));
        return at ? near.cell_under(*at) : std::nullopt;
    };
    Grid<float> lowest(cells.cols, cells.rows, nodata);
    const Tiling blocks{cells, 16, 16};
    for (int index = 0; index < blocks.size(); ++index, progress.poll()) {
        std::vector<Cell> samples;
        std::vector<float*> results;
        const Tiling each{blocks[index]};
        for (int number = 0; number < each.size(); ++number) {
            const Cell cell{each[number].col, each[number].row};
            if (!near_cell({cell})) continue;
            for (const double cols : {-0.33, 0.0, 0.33}) {
                for (const double rows : {-0.33, 0.0, 0.33}) {
                    const std::optional<Cell> under = near_cell({cell, {cols, rows}});
                    if (!under) continue;
                    samples.push_back(*under);
                    results.push_back(&lowest[cells.local(cell)]);
                }
            }
        }
        for (auto result = results.begin(); const float height : near_heights(samples)) {
            **result = std::fmin(**result, height);
            ++result;
        }
    }
    return lowest;
}

/// Coarse heights would stand above the first DEM's valleys and streets, so they count only where
/// it has none. Their outermost ring takes its heights, which closes the seam between the two.
void FarTerrain::give_way_to_near(GridView<float> heights, Window near_ground,
                                  Progress& progress) const {
    Window shared;
    for (const Cell cell : outline_of(overlap(near_ground, near_->grid().window()))) {
        const auto [col, row] = place_of(cell);
        if (std::isnan(col + row)) continue;
        const Cell nearest{static_cast<int>(std::clamp<double>(col, 0, grid_.cols)),
                           static_cast<int>(std::clamp<double>(row, 0, grid_.rows))};
        shared = united(shared, Window::of(nearest).grown(3));
    }
    shared = overlap(shared, tile_.ground);
    const Grid<float> lowest = lowest_of_near(shared, progress);
    for_each_cell(lowest.view(), shared, [&](Cell cell, float height) {
        if (std::isnan(height)) return;
        const Window around = overlap(Window::of(cell).grown(1), shared);
        const bool is_outermost =
            std::ranges::any_of(cut_out(lowest.view(), shared, around).view().cells(),
                                [](float each) { return std::isnan(each); });
        heights[tile_.ground.local(cell)] = is_outermost ? height : nodata;
    });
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
    // Radar heights include trees and roofs, which would stand as a wall around the first DEM.
    const float excess = excess_over_near(progress);
    for (float& height : heights->view().cells()) height -= std::max(0.0F, excess);
    if (constexpr float tolerable = 20; std::abs(excess) > tolerable) {
        near_->context().warn(
            fmt::format("`far_terrain` lies {:.0f} m {} the DEM where they overlap. Give both the "
                        "same vertical datum, and check `far_terrain_z_unit`.",
                        std::abs(excess), excess > 0 ? "above" : "below"));
    }
    give_way_to_near(heights->view(), near_ground, progress);
    if (std::ranges::all_of(heights->view().cells(), [](float each) { return std::isnan(each); })) {
        near_->context().warn(
            "`far_terrain` casts no shadow: it has no heights beyond the DEM's and within "
            "`max_distance`.");
    }
    tile_.heights = heights;
    geometry_.place(tile_, progress, near_->context().warn);
    tile_.setup.receiver_height = 0;  // Rays go on from the height of the eye.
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
