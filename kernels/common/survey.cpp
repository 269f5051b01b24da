#include "kernels/common/survey.hpp"

#include <cmath>
#include <numbers>

namespace terracast::kernels {

Direction Direction::towards(double azimuth, double elevation) {
    constexpr double radians = std::numbers::pi / 180;
    const double level = std::cos(elevation * radians);
    return {static_cast<float>(level * std::sin(azimuth * radians)),
            static_cast<float>(level * std::cos(azimuth * radians)),
            static_cast<float>(std::sin(elevation * radians))};
}

Fan Fan::of(int first, int most, int directions) {
    Fan fan{.count = std::min(most, directions - first)};
    for (int ray = 0; ray < fan.count; ++ray) {
        fan.directions.at(ray) = Direction::towards(360.0 * (first + ray) / directions, 0);
    }
    return fan;
}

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
      maxima_(device, heights_.view(), progress),
      outlook_{land, maxima_.terrain()},
      seconds_(maxima_.seconds()) {
    outlook_.land.heights = heights_.view();
    outlook_.land.sites.nodes = nodes_.view();
    outlook_.land.listed = listed_.view();
}

}  // namespace terracast::kernels
