#include "engine/tools/flow/momentum/inflow.hpp"

namespace terracast::momentum {

Inflow::Inflow(const slide::Release& polygons, Bed& bed, Progress& progress) {
    const auto [given, whole] = polygons.read(progress);
    const Window all = bed.grid().window();
    const int reach = divide_up(std::max(all.cols, all.rows), 10);
    std::map<Cell, Part, RowByRow> parts;
    double placed = 0;
    given.for_each([&](Cell cell, double share) {
        const float height = bed.height_at(cell);
        if (std::isnan(height)) return;
        shares_[cell] = static_cast<float>(share);
        placed += share;
        Part& part =
            parts.try_emplace(SparseGrid<float>::tile_of(cell), Part{{}, height}).first->second;
        part = {united(part.nearby, Window::of(cell).grown(reach)), std::min(part.lowest, height)};
    });
    // All of the discharge falls on what is left, so only nothing at all is a fault.
    polygons.check_placed(placed, placed > 0 ? placed : whole);
    // An inflow that covers much of the DEM is rain, and has no upstream side.
    if (10 * placed > static_cast<double>(all.size())) return;
    for (const auto& [tile, part] : parts) parts_.push_back(part);
}

Grid<float> Inflow::upstream_on(Window window, const Grid<float>& bed) const {
    Grid<float> marks(window.cols, window.rows, 0.0F);
    const Grid<float> covered = shares_.dense(window);
    for (const Part& part : parts_) {
        const Window common = window.local(overlap(part.nearby, window));
        for (int row = common.row; row < common.end_row(); ++row) {
            for (Cell cell{common.col, row}; cell.col < common.end_col(); ++cell.col) {
                // An inflow along a whole river covers its outlet too.
                if (bed[cell] >= part.lowest && covered[cell] == 0) marks[cell] = 1;
            }
        }
    }
    return marks;
}

}  // namespace terracast::momentum
