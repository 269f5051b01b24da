#include "kernels/visibility/device_dem.hpp"

namespace terracast::kernels {

DeviceDem::DeviceDem(GridView<const float> ground, GridView<const float> screening,
                     bool exact_lines, Device device, Progress& progress,
                     const GroundSector* sector, const Projection& projection)
    : device_(device),
      cells_(sector != nullptr ? sector->box().local(sector->box()) : ground.window()),
      on_host_(ground),
      ground_(device, ground),
      screening_(device, screening),
      projection_(device, projection) {
    if (!exact_lines) return;
    if (sector == nullptr) {
        terrain_ = pyramid_.emplace(device, surface(), progress).terrain();
    } else {
        terrain_.heights = surface();
        terrain_.cells = cells_;
        sector_pyramid_ = sector->pyramid_of(screening ? screening : ground, progress);
        for (int level = 0; const Grid<float>& pyramid : sector_pyramid_) {
            terrain_.pyramid.at(level++) =
                sector_pyramid_on_device_.emplace_back(device, pyramid.view()).view();
        }
    }
    if (screening) terrain_.bare_ground = ground_.view().data;
}

}  // namespace terracast::kernels
