#pragma once

#include <vector>

#include "engine/tools/flow/wet_cell.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::slide {

/// Every member's peak thickness in every cell. Most are 0, and only the others are kept.
class PeakSamples {
public:
    PeakSamples(Window grid, std::size_t most_megabytes)
        : grid_(grid), most_megabytes_(most_megabytes) {}

    /// Adds one member's peaks. Throws an InputError if the samples outgrow the memory limit.
    void add(std::span<const WetCell> wet);

    /// Returns each cell's percentile, interpolated linearly between the members' sorted values.
    Grid<float> percentile(double percent, Progress& progress);

private:
    Window grid_;
    std::size_t most_megabytes_;
    int members_ = 0;
    std::size_t count_ = 0;
    Grid<int> list_of_;  ///< For each cell, one more than its index in `lists_`, or 0.
    std::vector<std::vector<float>> lists_;
};

}  // namespace terracast::slide
