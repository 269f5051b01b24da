// Labels the connected cells of frames that pass a threshold, as runs along rows.
//
// Each row is filtered and compared, which gives a bit for each cell. The runs of set bits are
// then joined to those of the row above by union-find. Every back end with fused multiply-add gives
// the same runs, and the same objects.
#pragma once

#include <vector>

#include "kernels/core/device_array.hpp"
#include "kernels/core/span.hpp"

namespace terracast::kernels::tracking {

/// A Gaussian's sigma in cells, for all rows or for each. It reaches four sigmas.
struct Sigmas {
    std::vector<double> across{0};
    std::vector<double> down{0};

    bool is_zero() const { return across == std::vector{0.0} && down == across; }
};

struct Segmentation {
    float threshold = 0;
    bool is_dark = false;  ///< Objects lie at or below the threshold.
    bool joins_corners = true;
    bool wraps = false;  ///< The last column lies beside the first.
    Sigmas smoothing;
    Sigmas background;  ///< Of a blur of the frame that is subtracted

    /// The rows that a strip needs on each side.
    int halo() const;
};

/// The same strip of rows from several frames, on the device.
struct Strips {
    GridView<const float> cells;  ///< The `held` rows of each frame, one frame below the other
    Span held;                    ///< `rows` and their halo, within the frame
    Span rows;
    int frame_rows = 0;

    constexpr int frames() const { return cells.rows / held.size(); }
};

struct CellRun {
    int row;
    Span cols;
    int parent;  ///< An earlier run of its object, or itself if it is the first
    float sum;   ///< Of the values before any filter
    float peak;
    bool is_clipped;  ///< It touches nodata or the frame's edge.
};

class RunFinder {
public:
    RunFinder(const Segmentation& segmentation, Device device);

    /// Finds the runs, and leaves them on the device.
    void find(const Strips& strips);

    /// Returns the runs of each frame, row by row.
    std::vector<std::vector<CellRun>> fetch() const;

    /// The most that find() holds on a device for each cell, but for the runs.
    static constexpr std::size_t bytes_per_cell = 9;

private:
    Segmentation segmentation_;
    Device device_;
    std::vector<DeviceArray<float>> weights_;
    std::vector<GridView<const float>> weight_views_;
    DeviceArray<float> blurred_;
    DeviceArray<std::uint32_t> marks_;
    DeviceArray<int> starts_;
    DeviceArray<CellRun> runs_;
    std::vector<int> frame_starts_;
};

}  // namespace terracast::kernels::tracking
