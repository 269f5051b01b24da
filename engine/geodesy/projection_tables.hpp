// Builds the lookup tables of kernels/rays/projection.hpp with PROJ.
#pragma once

#include "engine/geodesy/georeference.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/rays/projection.hpp"

namespace terracast {

/// Forward and inverse tables of a DEM's map projection. They depend only on the whole DEM, so that
/// no result depends on the tiling. They take at most 5 MB, and a fifth of a second to build.
class ProjectionTables {
public:
    /// The DEM's CRS must be on the globe (Crs::is_on_globe()).
    ProjectionTables(const Georeference& dem, Progress& progress, const Warn& warn);

    /// Returns the tables for a kernel whose grid of heights is the window `ground` of the DEM.
    kernels::Projection view_for(Window ground) const;

private:
    Grid<float> forward_;
    Grid<float> inverse_;
    kernels::Projection projection_;
};

}  // namespace terracast
