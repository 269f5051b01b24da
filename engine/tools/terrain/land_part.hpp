#pragma once

#include <memory>

#include "engine/io/table/table.hpp"
#include "engine/io/vector/points.hpp"
#include "kernels/rays/ray_caster.hpp"

namespace terracast {

/// Some of a landscape's targets, with the ground that their rays cross.
struct LandPart {
    Window targets;  ///< Both in the DEM's cells.
    Window ground;
    std::shared_ptr<const Grid<float>> heights;
    Grid<kernels::SiteNode> nodes;
    Grid<kernels::Bend> bends;
    kernels::Land land;  ///< It views those three.

    float height_at(Cell cell) const { return (*heights)[ground.local(cell)]; }
};

/// The points among a part's targets. The part must outlive it.
struct LandPoints {
    LandPoints(const LandPart& part, const io::PlacedPoints& points)
        : indices(points.indices_in(part.targets)),
          cells(values_of(indices, [&](int index) { return points.all()[index].cell; })),
          listed(kernels::listed(
              values_of(cells, [&](Cell cell) { return part.ground.local(cell); }))),
          land(part.land) {
        land.listed = listed.view();
    }

    /// Moves each from its cell's centre to the very point, within the outermost centres.
    void stand_at_points(const LandPart& part, const io::PlacedPoints& points);

    std::vector<int> indices;  ///< Among all the points.
    std::vector<Cell> cells;   ///< Of the DEM.
    Grid<float> listed;
    kernels::Land land;  ///< With only them as its targets.
};

}  // namespace terracast
