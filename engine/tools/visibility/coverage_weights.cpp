#include "engine/tools/visibility/coverage_weights.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::visibility {

CoverageWeights::CoverageWeights(const RasterInput& area, const RasterInput& weights,
                                 const ScreenedDem& terrain, Run& run)
    : terrain_(&terrain) {
    if (area) area_ = terrain.inputs().open_mask(area, "area");
    if (area_ && area_->reaches_beyond(terrain.grid())) {
        run.warn()(
            "`area` reaches beyond the DEM. The coverage is a share of its part on the DEM.");
    }
    if (!weights) return;
    weights_ =
        io::counts_in(terrain.inputs().open_values(weights, "weights"), terrain.grid(), run.warn());
}

Window CoverageWeights::narrow(Window extent, Progress& progress) {
    extent_ = extent;
    if (!area_) return extent;
    marks_ = area_->read(terrain_->grid().part(extent), progress);
    const Window marked =
        window_where(std::as_const(marks_).view(), [](float mark) { return mark > 0; });
    return {extent.col + marked.col, extent.row + marked.row, marked.cols, marked.rows};
}

bool CoverageWeights::counts(Cell cell) const {
    const Ground& ground = *terrain_->whole();
    return (!area_ || marks_[extent_.local(cell)] > 0) &&
           !std::isnan(ground.heights[ground.window.local(cell)]);
}

Grid<double> CoverageWeights::read(Window part, const CellAreas& areas, Progress& progress) const {
    const Georeference grid = terrain_->grid().part(part);
    Grid<double> worth =
        weights_ ? weights_->on(grid, progress) : Grid<double>(part.cols, part.rows);
    for_each_cell(worth.view(), part, [&](Cell cell, double& value) {
        if (!weights_) value = areas.at(part.local(cell));
        if (!counts(cell)) value = 0;
    });
    if (std::ranges::any_of(worth.view().cells(), [](double value) { return value > 0; })) {
        return worth;
    }
    throw InputError("There is nothing to see within {}: no cell {}has a height{}.",
                     grid.describe(), area_ ? "of `area` " : "",
                     weights_ ? " and `weights` above 0" : "");
}

}  // namespace terracast::visibility
