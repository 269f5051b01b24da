#pragma once

#include "engine/geodesy/globe.hpp"

namespace terracast {

/// The ground areas of a raster's cells. Where they differ by under 0.1%, as on most projected
/// grids, they count as equal, so that equal numbers of cells tie.
class CellAreas {
public:
    CellAreas(const Georeference& raster, Progress& progress);

    /// Returns a cell's area in square metres, or 0 if it is off the globe.
    double at(Cell cell) const;

    bool are_equal() const { return everywhere_.has_value(); }

    /// Returns a cell's area in fixed-point units, so that a sum does not depend on its order.
    std::uint32_t units_at(Cell cell) const {
        return static_cast<std::uint32_t>(at(cell) * units_per_square_metre_);
    }
    double square_metres_in(std::uint64_t units) const {
        return static_cast<double>(units) / units_per_square_metre_;
    }

private:
    Grid<double> nodes_;
    kernels::SiteLattice lattice_;
    double units_per_square_metre_ = 0;
    std::optional<double> everywhere_;
};

}  // namespace terracast
