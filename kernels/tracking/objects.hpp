// Turns a frame's runs into objects, and finds those that share cells with the next frame's.
#pragma once

#include <functional>

#include "kernels/tracking/runs.hpp"

namespace terracast::kernels::tracking {

struct Blob {
    int cells = 0;
    Window box;           ///< Across a seam, it reaches beyond the last column.
    GridOffset centroid;  ///< From the grid's outer corner
    double area = 0;
    double mean = 0;
    float peak = 0;
    bool is_clipped = false;
};

struct LabelledRun {
    int row;
    Span cols;
    int object;
};

struct LabelledFrame {
    std::vector<Blob> objects;      ///< In the order of their first cells
    std::vector<LabelledRun> runs;  ///< Row by row
};

/// Appends the runs of the next strip of a frame, and joins them across the seam.
void append_strip(std::vector<CellRun>& frame, std::span<const CellRun> strip,
                  const Segmentation& segmentation);

using CellArea = std::function<double(Cell)>;

/// Takes all runs of a frame that is `cols` wide, and leaves out objects of under `min_cells`.
LabelledFrame objects_of(std::vector<CellRun> runs, const Segmentation& segmentation, int cols,
                         int min_cells, const CellArea& area_at);

struct SharedCells {
    int before = 0;
    int after = 0;
    int cells = 0;
};

/// Returns the pairs of objects in two frames that share cells, in the order of `before`.
std::vector<SharedCells> shared_cells(std::span<const LabelledRun> before,
                                      std::span<const LabelledRun> after);

}  // namespace terracast::kernels::tracking
