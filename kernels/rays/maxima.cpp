#include "kernels/rays/maxima.hpp"

#include "kernels/core/mirror.hpp"
#include "kernels/core/stopwatch.hpp"

namespace terracast::kernels {

Maxima::Maxima(Device device, GridView<const float> heights, Progress& progress)
    : device_(device),
      storage_(allocate_on(device, maxima_bytes(heights.window()))),
      terrain_{heights, heights.window(), {}} {
    MaximaLevels levels;
    auto* next = static_cast<float*>(storage_.get());
    for (int level = 0; level < maxima_levels; ++level) {
        levels[level] = {next, blocks_along(heights.cols, level),
                         blocks_along(heights.rows, level)};
        terrain_.maxima[level] = levels[level];
        next += levels[level].size();
    }

    const Stopwatch kernels;
    if (device.card) {
        find_maxima_on_cuda(heights, levels);
    } else {
        find_maxima_on_cpu(heights, levels, progress);
    }
    seconds_ = kernels.seconds();
}

float Maxima::highest() const {
    const GridView<const float> coarsest = terrain_.maxima.back();
    Grid<float> blocks(coarsest.cols, coarsest.rows);
    copy_from(device_, coarsest.data, coarsest.cols, blocks.view());
    return std::ranges::max(blocks.view().cells());
}

}  // namespace terracast::kernels
