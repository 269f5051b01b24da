// Statistics of the cells in a moving window of any shape, in double precision.
//
// A window is a list of runs along rows, so the work for a cell grows with the window's height and
// not with its area. A result depends only on the cells in its window: no bit changes with tiles,
// and a huge value or a hole harms no other window, as it would with running sums.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/core/device.hpp"
#include "kernels/core/edges.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/progress.hpp"

namespace terracast {

/// `std` divides by n. Percentiles interpolate linearly, and a tie goes to the lowest value.
enum class Statistic : std::uint8_t {
    mean,
    sum,
    count,
    min,
    max,
    range,
    std,
    median,
    percentile,
    majority,
    minority,
    variety
};

namespace kernels {

/// The offsets from a cell to the members of its window.
struct FocalWindow {
    std::vector<Window> runs;  ///< Each is one row high.

    int size() const;

    /// The columns and rows that it reaches on either side.
    Cell reach() const;

    friend bool operator==(const FocalWindow&, const FocalWindow&) = default;
};

/// Cells that have the same window. One in ground metres changes over the map.
struct FocalRegion {
    Window cells;
    std::shared_ptr<const FocalWindow> window;
};

struct Focal {
    std::vector<Statistic> statistics;
    double percentile = 50;
    Holes holes = Holes::ignore;
};

/// One band of a tile. All windows are in the whole raster's columns and rows.
struct FocalTile {
    GridView<const double> cells;  ///< Finite, or NaN.
    Window held;                   ///< What `cells` covers: the tile, and all its cells' windows.
    Window existing;               ///< Outside it the window shrinks, so NaN is no hole.
    Window tile;
    std::span<const FocalRegion> regions;  ///< They cover the tile, and do not overlap.
};

/// Fills a grid of the tile's size for each statistic. A window with no value gives nodata, but for
/// its `count`. Advances `progress` by one for each cell.
void focal_statistics(const Focal& focal, const FocalTile& input,
                      std::span<const GridView<double>> results, Device device, Progress& progress);

/// The working memory of each thread.
std::size_t focal_bytes_per_thread(Cell reach);

/// The working memory of a GPU, besides copies of the cells and the results.
std::size_t focal_bytes_on_gpu(const Focal& focal, Cell reach);

/// Returns what keeps the job off a GPU, or nothing.
std::string gpu_obstacle(const Focal& focal, Cell reach);

}  // namespace kernels
}  // namespace terracast
