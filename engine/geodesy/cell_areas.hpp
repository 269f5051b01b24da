#pragma once

#include "engine/geodesy/globe.hpp"

namespace terracast {

/// The ground areas of a raster's cells. Where they differ by under 0.1%, as on most projected
/// grids, they count as equal, so that equal numbers of cells tie.
class CellAreas {
public:
    CellAreas(const Georeference& raster, Progress& progress);

    /// Square metres, and 0 for a cell that is off the globe.
    double at(Cell cell) const;

private:
    Grid<double> nodes_;
    kernels::SiteLattice lattice_;
    std::optional<double> everywhere_;
};

}  // namespace terracast
