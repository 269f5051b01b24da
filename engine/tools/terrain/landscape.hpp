// The DEM of a run that looks out from its cells: which part is read, and what the kernels get of
// it.
#pragma once

#include <functional>
#include <memory>

#include "engine/execution/run.hpp"
#include "engine/geodesy/globe.hpp"
#include "engine/geodesy/projection_tables.hpp"
#include "engine/io/raster/height_reader.hpp"
#include "engine/tools/terrain/land_part.hpp"
#include "engine/tools/terrain/options.hpp"

namespace terracast {

/// What a tool takes beyond the DEM.
struct Demand {
    std::vector<std::string> files;  ///< Its other inputs.
    int grids = 0;                   ///< Of floats, over the targets.
    std::size_t bytes = 0;           ///< Any more.
    double rays = 0;                 ///< In all.
    std::int64_t bands = 1;
    /// Those that are wanted in memory keep all their bands there.
    std::vector<const RasterOutput*> rasters;
    std::string to_shrink;  ///< Any way besides a smaller area, as "take fewer x, or ".
    std::function<int(Window)> more_grids;  ///< Where their number depends on the targets.
    bool needs_heights = false;  ///< Their statistics, which takes a pass over all of them.
};

class Landscape {
public:
    /// Reads the header. The run and the options must outlive it.
    Landscape(Run& run, const RayOptions& options);

    /// For a tool that looks no farther than a cell's neighbours.
    Landscape(Run& run, const DemOptions& options);

    const io::HeightReader& dem() const { return dem_; }
    const Georeference& grid() const { return dem_.georeference(); }
    const Globe& globe() const { return globe_; }

    /// The cells that the results cover: at first those of `extent`.
    Window targets() const { return targets_; }
    Georeference results() const { return grid().part(targets_); }
    void narrow_to(Window targets) { targets_ = targets; }

    /// Refuses a DEM that has no place on the Earth, and so no Sun.
    void require_place() const;

    /// The longitude and latitude of a cell, which needs that place.
    Coordinates place_of(Cell cell) const;

    /// Makes the run's plan, after which the targets are fixed.
    void plan(Demand demand);

    /// Reads all, or if the run goes by tiles, only looks through it. Any `points` lose those that
    /// are on nodata.
    void read(Progress& progress, io::PlacedPoints* points = nullptr);

    /// Nodata for a cell beyond the targets' reach.
    float height_at(Cell cell, Progress& progress);
    io::Statistics heights_of_targets() const { return of_targets_; }
    io::Statistics heights_in_reach() const { return of_ground_; }

    /// For one thread at a time. What is held already is not read again.
    std::shared_ptr<const LandPart> part(Window targets, Progress& progress);

    /// Runs the step on a survey of each part, whose targets are that many units of progress each.
    void compute(std::int64_t units,
                 const std::function<void(kernels::RayCaster&, const TileSink&)>& step);

private:
    Window ground_of(Window targets) const;
    bool serves_all_tiles() const;  ///< Whether they all have the same ground.
    Footprint footprint_of(Window tile, const Demand& demand) const;
    void add_to_statistics(GridView<const float> heights, Window rows);

    Run* run_;
    const RayOptions* ray_options_ = nullptr;
    io::HeightReader dem_;
    Globe globe_;
    Window targets_;
    Cell halo_;
    std::optional<double> longest_bent_ray_;  ///< Metres. None if rays are straight on the grid.
    std::optional<ProjectionTables> projection_;  ///< From the first part with a ray that needs it.
    bool needs_heights_ = false;
    io::Statistics of_targets_;
    io::Statistics of_ground_;
    std::shared_ptr<const LandPart> held_;  ///< The whole, or a part whose ground serves all.
};

}  // namespace terracast
