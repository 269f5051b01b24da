#include "kernels/horizon/survey.hpp"

namespace terracast::kernels {

Grid<float> listed(std::span<const Cell> cells) {
    Grid<float> list(static_cast<int>(cells.size()), 2);
    for (int index = 0; const Cell cell : cells) {
        list[{index, 0}] = static_cast<float>(cell.col);
        list[{index++, 1}] = static_cast<float>(cell.row);
    }
    return list;
}

Survey::Survey(const Land& land, Device device, Progress& progress)
    : device_(device),
      progress_(&progress),
      heights_(device, land.heights),
      nodes_(device, land.sites.nodes),
      listed_(device, land.listed),
      outlook_{land, {}} {
    outlook_.land.heights = heights_.view();
    outlook_.land.sites.nodes = nodes_.view();
    outlook_.land.listed = listed_.view();

    const Stopwatch kernels;
    if (device.card) {
        maxima_ = cuda::terrain_of(heights_.view());
    } else {
        const auto maxima = std::make_shared<HostMaxima>(land.heights, progress);
        maxima_ = {maxima, &maxima->terrain()};
    }
    outlook_.terrain = *maxima_;
    seconds_ = kernels.seconds();
}

}  // namespace terracast::kernels
