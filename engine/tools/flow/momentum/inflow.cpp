#include "engine/tools/flow/momentum/inflow.hpp"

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

/// An edge within `reach` lies upstream if the ground on the inflow's other side gets as low as the
/// edge's lowest cell. Only the farther half of that ground counts, so a ditch under the inflow
/// does not.
void Inflow::mark_upstream(Window part, int reach, Bed& bed) {
    const Window nearby = part.grown(reach);
    const Window held = nearby.grown(1);
    const Grid<float> heights = bed.heights_on(held);
    for (const Cell way : {Cell{-1, 0}, Cell{1, 0}, Cell{0, -1}, Cell{0, 1}}) {
        const auto along = [&](Cell cell) { return cell.col * way.col + cell.row * way.row; };
        const int behind =
            std::min(along({part.col, part.row}), along({part.end_col() - 1, part.end_row() - 1}));
        std::vector<Cell> edge;
        float lowest_at_edge = infinity;
        float lowest_behind = infinity;
        for_each_cell(heights.view(), held, [&](Cell cell, float height) {
            if (std::isnan(height) || !nearby.contains(cell)) return;
            if (along(cell) < behind - reach / 2) lowest_behind = std::min(lowest_behind, height);
            if (along(cell) >= behind &&
                std::isnan(heights[held.local(Cell{cell.col + way.col, cell.row + way.row})])) {
                edge.push_back(cell);
                lowest_at_edge = std::min(lowest_at_edge, height);
            }
        });
        if (lowest_behind > lowest_at_edge) continue;
        for (const Cell cell : edge) upstream_[cell] = 1;
    }
}

}  // namespace terracast::momentum
