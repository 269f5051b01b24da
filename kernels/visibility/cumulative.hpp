// The viewsheds of many observers, merged cell by cell. docs/details/viewshed.md has the method.
//
// Each observer gets the very verdicts and heights of viewshed.hpp. The merges do not depend on
// their order, so nor do the results on the device or the threads. The caller validates.
#pragma once

#include <span>

#include "kernels/visibility/bitmaps.hpp"
#include "kernels/visibility/viewshed.hpp"

namespace terracast::kernels {

struct CumulativeJob {
    std::span<const Viewpoint> viewpoints;  ///< Their targets lie within `cells`, and may be none.
    std::span<const double> weights;        ///< One for each, not negative; or none, to count.
    Window cells;                           ///< Of the stage, which the results cover.
    ViewshedAlgorithm algorithm = ViewshedAlgorithm::r3;
    GridView<const std::uint32_t> cell_areas;  ///< Of `cells`, in any unit. For `seen_areas` alone.
};

/// Leave out what is not wanted. The grids have the shape of the job's `cells`, and are nodata
/// where the ground is.
struct CumulativeResults {
    /// Of the weights of those that see the cell.
    GridView<double> sums;
    /// The least of all that judge the cell. Nodata if none does.
    GridView<float> required_height;
    /// The index of the nearest that sees the cell, the first of equals. Nodata if none does.
    GridView<float> nearest;
    /// The most by which an eye stands above its source height. Always by exact lines.
    GridView<float> visible_height;
    /// For each viewpoint.
    std::span<std::uint64_t> seen_cells;
    std::span<std::uint64_t> seen_areas;
    /// Their cells count from the corner of the job's `cells`.
    Bitmaps* bitmaps = nullptr;
};

/// A rough figure for one CPU thread on hilly ground, to choose a back end by.
double cumulative_cpu_seconds(const CumulativeJob& job, bool with_heights);

std::size_t bitmap_bytes(const CumulativeJob& job);

/// The most of those that a GPU holds at a time.
inline constexpr std::size_t most_bitmap_bytes_on_gpu = std::size_t{1} << 28;

/// Gives the seconds spent in kernels. Beyond the results, it takes 8 bytes a cell for `nearest`.
double cumulative_viewshed(const DeviceDem& dem, const CumulativeJob& job,
                           const CumulativeResults& results, Progress& progress);

}  // namespace terracast::kernels
