#include "engine/tools/flow/momentum/inflow.hpp"

#include <numeric>

namespace terracast::momentum {

Inflow::Inflow(const slide::Release& polygons, Bed& bed, Progress& progress) {
    const auto [given, whole] = polygons.read(progress);
    std::map<Cell, Window, RowByRow> parts;
    double placed = 0;
    given.for_each([&](Cell cell, double share) {
        if (std::isnan(bed.height_at(cell))) return;
        shares_[cell] = static_cast<float>(share);
        placed += share;
        Window& part = parts[SparseGrid<float>::tile_of(cell)];
        part = united(part, Window::of(cell));
    });
    // All of the discharge falls on what is left, so only nothing at all is a fault.
    polygons.check_placed(placed, placed > 0 ? placed : whole);
    // An inflow that covers much of the DEM is rain, and has no upstream side.
    const Window all = bed.grid().window();
    if (10 * placed > static_cast<double>(all.size())) return;
    for (const auto& [tile, part] : parts) {
        mark_upstream(part, std::clamp(std::max(all.cols, all.rows) / 10, 16, 200), bed);
        progress.poll();
    }
}

/// An edge within `reach` lies upstream if the thalweg between it and the inflow is as high as that
/// on the inflow's other side, and does not fall towards it. Upper quartiles are compared, so a
/// pool or a ditch does not count.
void Inflow::mark_upstream(Window part, int reach, Bed& bed) {
    const Window nearby = part.grown(reach);
    const Window held = nearby.grown(1);
    const Grid<float> heights = bed.heights_on(held);
    for (const Cell way : {Cell{-1, 0}, Cell{1, 0}, Cell{0, -1}, Cell{0, 1}}) {
        const auto along = [&](Cell cell) { return cell.col * way.col + cell.row * way.row; };
        const auto [back, front] = std::minmax(
            {along({part.col, part.row}), along({part.end_col() - 1, part.end_row() - 1})});
        std::vector<Cell> edge;
        std::map<int, float> thalweg;
        for_each_cell(heights.view(), held, [&, back = back](Cell cell, float height) {
            if (std::isnan(height) || !nearby.contains(cell)) return;
            float& lowest = thalweg.try_emplace(along(cell), height).first->second;
            lowest = std::min(lowest, height);
            if (along(cell) >= back &&
                std::isnan(heights[held.local(Cell{cell.col + way.col, cell.row + way.row})])) {
                edge.push_back(cell);
            }
        });
        const auto level_of = [&](int first, int last) {
            std::vector<float> levels;
            for (const auto [at, level] : thalweg) {
                if (at >= first && at <= last) levels.push_back(level);
            }
            std::ranges::sort(levels);
            return levels.empty() ? infinity : levels[3 * levels.size() / 4];
        };
        if (edge.empty()) continue;
        // So much may be the DEM's roughness, in metres.
        constexpr float least_fall = 0.1F;
        const int last = thalweg.rbegin()->first;
        const float before_edge = level_of(std::midpoint(front, last), last);
        if (level_of(back - reach, back - 1) > level_of(back, last) ||
            before_edge < level_of(back, front) - least_fall) {
            continue;
        }
        for (const Cell cell : edge) upstream_[cell] = 1;
    }
}

}  // namespace terracast::momentum
