#include "kernels/horizon/survey.hpp"

namespace terracast::kernels {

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
