#pragma once

#include <memory>

#include "kernels/common/survey.hpp"

namespace terracast {

/// Some of a landscape's targets, with the ground that their rays cross.
struct LandPart {
    Window targets;  ///< Both in the DEM's cells.
    Window ground;
    std::shared_ptr<const Grid<float>> heights;
    Grid<kernels::SiteNode> nodes;
    kernels::Land land;  ///< It views those two.

    float height_at(Cell cell) const { return (*heights)[ground.local(cell)]; }
};

}  // namespace terracast
