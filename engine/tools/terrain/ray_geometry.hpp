// Places a DEM's tiles on the globe, for the kernels that cast rays from their cells.
#pragma once

#include "engine/geodesy/globe.hpp"
#include "engine/geodesy/projection_tables.hpp"
#include "engine/tools/terrain/dem_tile.hpp"
#include "engine/tools/terrain/options.hpp"

namespace terracast {

/// Returns how far from a target its surroundings reach, unless `max_distance` is shorter.
double surrounding_metres(const Georeference& grid, const Globe& globe);

class RayGeometry {
public:
    /// `options` is null for a tool that casts no rays. Otherwise it must outlive this object.
    RayGeometry(const Georeference& grid, const RayOptions* options)
        : grid_(grid), options_(options), globe_(grid) {}

    const Globe& globe() const { return globe_; }

    /// The length of the rays in metres, which may be 0 or infinite.
    double reach() const {
        return options_ != nullptr ? options_->max_distance.value_or(infinity) : 0;
    }

    /// Returns the columns and rows that rays from `cells` may cross.
    Cell halo_of(Window cells) const;

    /// Returns the columns and rows by which the surroundings reach beyond `cells`.
    Cell surrounding_halo_of(Window cells) const;

    /// Completes a tile that has its windows and its heights. Not thread-safe.
    void place(DemTile& tile, Progress& progress, const Warn& warn);

private:
    Georeference grid_;
    const RayOptions* options_;
    Globe globe_;
    std::optional<bool> bends_rays_;              ///< Found for the first tile.
    std::optional<ProjectionTables> projection_;  ///< Built for the first tile that needs it.
};

}  // namespace terracast
