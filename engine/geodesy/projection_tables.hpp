// The tables of kernels/rays/projection.hpp, from PROJ.
#pragma once

#include "engine/geodesy/georeference.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/rays/projection.hpp"

namespace terracast {

/// They depend on the whole DEM alone, so that no result depends on the tiling. They take at most
/// 5 MB, and a fifth of a second to make.
class ProjectionTables {
public:
    /// For a DEM that is on the globe.
    ProjectionTables(const Georeference& dem, Progress& progress, const Warn& warn);

    /// For a kernel whose grid of heights is that window of the DEM.
    kernels::Projection view_for(Window ground) const;

private:
    Grid<float> forward_;
    Grid<float> inverse_;
    kernels::Projection projection_;
};

}  // namespace terracast
