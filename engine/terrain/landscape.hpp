// The DEM of a run that looks out from its cells: which part is read, and what the kernels get of
// it.
#pragma once

#include <optional>

#include "engine/catalogue/run.hpp"
#include "engine/geodesy/globe.hpp"
#include "engine/io/height_reader.hpp"
#include "engine/io/points.hpp"
#include "engine/terrain/outlook.hpp"
#include "kernels/common/survey.hpp"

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
};

class Landscape {
public:
    /// Reads the header. The run and the options must outlive it.
    Landscape(Run& run, const OutlookOptions& options);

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

    /// `more_units` of progress are left for the caller's other inputs. Any `points` lose those
    /// that are on nodata.
    void read(Progress& progress, std::int64_t more_units = 0, io::PlacedPoints* points = nullptr);

    /// Nodata for a cell that was not read.
    float height_at(Cell cell) const;
    io::Statistics heights_of_targets() const { return statistics_; }
    io::Statistics heights_read() const { return io::Statistics::of(heights_.view()); }

    kernels::Land land() const;

    /// The land with only these as its targets. It serves until the next call.
    kernels::Land land_at(const io::PlacedPoints& points);

private:
    Run* run_;
    const OutlookOptions* outlook_ = nullptr;
    io::HeightReader dem_;
    Globe globe_;
    Window targets_;
    Window ground_;
    Grid<float> heights_;
    io::Statistics statistics_;
    Grid<kernels::SiteNode> nodes_;
    Grid<float> listed_;
};

}  // namespace terracast
