#pragma once

#include <vector>

#include "engine/tools/flow/wet_cell.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/core/sparse_grid.hpp"

namespace terracast::slide {

/// Every member's peak in every cell. Most are 0, and only the others are kept.
class PeakSamples {
public:
    explicit PeakSamples(std::size_t most_megabytes) : most_megabytes_(most_megabytes) {}

    /// Adds one member's peaks. Throws an InputError if the samples outgrow the memory limit.
    void add(std::span<const WetCell> wet);

    /// Returns each cell's percentile, interpolated linearly between the members' sorted values.
    SparseGrid<float> percentile(double percent, Progress& progress);

private:
    std::size_t most_megabytes_;
    int members_ = 0;
    std::size_t count_ = 0;
    SparseGrid<int> list_of_;  ///< For each cell, one more than its index in `lists_`, or 0.
    std::vector<std::vector<float>> lists_;
};

}  // namespace terracast::slide
