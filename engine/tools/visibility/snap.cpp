#include "engine/tools/visibility/snap.hpp"

#include <cmath>

namespace terracast::visibility {

namespace {

constexpr int most_cells_to_snap = 1000;

}  // namespace

Snapping::Snapping(const SightOptions& options, ViewshedAlgorithm algorithm, ScreenedDem& terrain,
                   Run& run)
    : snap_(algorithm == ViewshedAlgorithm::r2 ? std::max(options.snap, Snap::centre)
                                               : options.snap),
      metres_(options.snap_distance.value_or(0)),
      terrain_(&terrain),
      progress_(&run.progress()) {
    if (snap_ == Snap::highest && !options.snap_distance) {
        throw InputError(
            "`snap` is highest, so set `snap_distance` to how far to look, in metres.");
    }
    if (snap_ != Snap::highest && options.snap_distance) {
        run.warn()("`snap_distance` has no effect unless `snap` is highest.");
    }
}

/// Snap::highest picks the highest cell centre within the snap distance, always including the
/// point's own cell. Ties go to the nearest.
Position Snapping::operator()(Position given, GroundFrame& frame) const {
    if (snap_ == Snap::none) return given;
    if (snap_ == Snap::centre) return {given.cell};

    frame.move_to(given);
    const GroundMetric& metric = frame.metric();
    const GridOffset reach{metric.cols_within(metres_), metric.rows_within(metres_)};
    if (const double cells = std::max(reach.cols, reach.rows); cells > most_cells_to_snap) {
        throw InputError("`snap_distance` is {:.0f} cells of the DEM, and the limit is {}.", cells,
                         most_cells_to_snap);
    }
    const Window around = terrain_->inputs().existing(
        Window::of(given.cell)
            .grown(Cell{static_cast<int>(reach.cols) + 1, static_cast<int>(reach.rows) + 1}));
    Cell best = given.cell;
    std::pair<float, double> best_rank{-infinity, 0};
    for_each_cell(
        terrain_->heights_in(around, *progress_).view(), around, [&](Cell cell, float height) {
            const double metres = metric
                                      .offset(cell.col - given.cell.col - given.offset.cols,
                                              cell.row - given.cell.row - given.offset.rows)
                                      .length();
            const std::pair rank{height, -metres};
            if ((metres <= metres_ * (1 + 1e-7) || cell == given.cell) && rank > best_rank) {
                best = cell;
                best_rank = rank;
            }
        });
    if (best.col < 0) best.col += terrain_->inputs().period();
    if (best.col >= terrain_->grid().cols) best.col -= terrain_->inputs().period();
    return {best};
}

}  // namespace terracast::visibility
