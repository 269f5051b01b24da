#include "kernels/visibility/stage.hpp"

namespace terracast::kernels {

Stage::Stage(GridView<const float> ground, GridView<const float> screening, bool exact_lines,
             Device device, Progress& progress, const GroundSector* sector,
             const Projection& projection)
    : device_(device),
      cells_(sector != nullptr ? sector->box().local(sector->box()) : ground.window()),
      on_host_(ground),
      ground_(device, ground),
      screening_(device, screening),
      projection_(device, projection) {
    if (!exact_lines) return;
    if (sector == nullptr) {
        terrain_ = maxima_.emplace(device, surface(), progress).terrain();
        return;
    }
    terrain_.heights = surface();
    terrain_.cells = cells_;
    sector_maxima_ = sector->maxima_of(screening ? screening : ground, progress);
    for (int level = 0; const Grid<float>& maxima : sector_maxima_) {
        terrain_.maxima.at(level++) =
            sector_maxima_there_.emplace_back(device, maxima.view()).view();
    }
}

}  // namespace terracast::kernels
