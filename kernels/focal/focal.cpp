#include "kernels/focal/focal.hpp"

#include <tbb/parallel_for.h>

#include "kernels/focal/cuda.hpp"
#include "kernels/focal/moments.hpp"
#include "kernels/focal/order.hpp"
#include "kernels/focal/vectors.hpp"

namespace terracast::kernels {

namespace {

FocalPatch patch_of(const FocalTile& input, Window cells, Progress& progress) {
    FocalPatch patch{input, cells, cells, {}, progress};
    for (const FocalRegion& region : input.regions) {
        const Window common = overlap(region.cells, cells);
        if (common.empty()) continue;
        patch.regions.push_back({common, region.window});
        patch.held = enclosing(patch.held, common.grown(region.window->reach()));
    }
    return patch;
}

/// Turns the results into nodata at holes, and with Holes::spread near them too.
void keep_holes(const FocalPatch& patch, const Focal& focal, const FocalResults& results) {
    if (focal.holes == Holes::fill) return;
    const bool spreads = focal.holes == Holes::spread;
    const std::vector<double> near = spreads ? holes_in_windows(patch) : std::vector<double>();
    const Window cells = patch.cells;
    for (int row = 0; row < cells.rows; ++row) {
        const double* const values = &patch.at({cells.col, cells.row + row});
        if (!spreads && !has_nodata(values, cells.cols)) continue;
        for (int col = 0; col < cells.cols; ++col) {
            if (!std::isnan(values[col]) && !(spreads && near[row * cells.cols + col] > 0)) {
                continue;
            }
            for (const Statistic which : focal.statistics) {
                results.at(which, {cells.col + col, cells.row + row}) = nodata;
            }
        }
    }
}

}  // namespace

int FocalWindow::size() const {
    int cells = 0;
    for (const Window run : runs) cells += run.cols;
    return cells;
}

Cell FocalWindow::reach() const {
    Cell farthest;
    for (const Window run : runs) {
        farthest = {std::max({farthest.col, -run.col, run.end_col() - 1}),
                    std::max(farthest.row, std::abs(run.row))};
    }
    return farthest;
}

void focal_statistics(const Focal& focal, const FocalTile& input,
                      std::span<const GridView<double>> results, Device device,
                      Progress& progress) {
    if (device.gpu) return focal_on_cuda(focal, input, results, device, progress);
    FocalResults wanted{.tile = input.tile, .percentile = focal.percentile};
    for (std::size_t index = 0; index < results.size(); ++index) {
        wanted.grids.at(static_cast<int>(focal.statistics.at(index))) = results[index];
    }
    const Tiling patches{input.tile, FocalPatch::most_cols, FocalPatch::most_rows};
    tbb::parallel_for(0, patches.size(), [&](int index) {
        const FocalPatch patch = patch_of(input, patches[index], progress);
        fill_moments(patch, wanted);
        fill_order_statistics(patch, wanted);
        keep_holes(patch, focal, wanted);
        progress.advance(patch.cells.size());
    });
    progress.poll();
}

std::size_t focal_bytes_per_thread(Cell reach) {
    // At most, the two tournament trees with their ranks and counts.
    constexpr std::size_t bytes_per_cell = 80;
    return bytes_per_cell *
           Window{0, 0, FocalPatch::most_cols, FocalPatch::most_rows}.grown(reach).size();
}

}  // namespace terracast::kernels
