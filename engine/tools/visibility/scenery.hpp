// The DEM and the screening of a visibility run, read whole or part by part.
#pragma once

#include "engine/execution/run.hpp"
#include "engine/geodesy/projection_tables.hpp"
#include "engine/geodesy/seam.hpp"
#include "engine/io/raster/height_reader.hpp"
#include "engine/tools/visibility/ground.hpp"
#include "engine/tools/visibility/options.hpp"

namespace terracast::visibility {

class Scenery {
public:
    /// Reads the headers. The run must last until close().
    Scenery(const SceneryOptions& options, Run& run);

    const Georeference& grid() const { return grid_; }
    const std::vector<std::string>& files() const { return files_; }
    /// Whether the DEM's file has its heights, and any lengths on its map, in metres.
    bool is_in_metres() const { return in_metres_; }

    bool is_screened() const { return screened_; }
    const io::HeightReader& dem() const { return readers_.front(); }

    /// The cells of an extent, or all.
    Window window_of(const std::optional<Extent>& extent, const Warn& warn) const;

    /// The columns in one turn, if the DEM goes around the globe. Windows may then pass its sides.
    int period() const { return period_; }
    Window existing(Window cells) const { return within_grid(cells, grid_.window(), period_); }

    /// Of the DEM alone, at any time.
    Grid<float> heights_in(Window window, Progress& progress);

    /// Says what the run's lines pass over, and by how many cells at most they leave a tile.
    void cover(Window window, bool exact_lines, int reach = max_grid_side);
    Window window() const { return window_; }

    /// What the ground takes: all of it, that around a tile, or the sector towards one.
    std::size_t bytes() const {
        return kernels::DeviceDem::bytes(window_, screened_, exact_lines_);
    }
    Footprint footprint_of(Window tile) const;
    Footprint footprint_of(Window tile, Cell observer, Cell bulge) const;

    /// After the plan. Reads it all if the run can hold it, and otherwise only checks the
    /// screening.
    void read();

    const ScreeningCheck& screening_check() const { return check_; }

    /// Leaves only what was read whole.
    void close() { readers_.clear(); }
    const std::shared_ptr<Ground>& whole() const { return whole_; }

    bool has_ground_at(Cell cell) const { return aligned().contains(cell); }

    /// Level with the sea, where it has no ground because no line passes there.
    std::vector<ObserverGround> observer_grounds_at(std::span<const Position> places,
                                                    Progress& progress);

    /// For one thread at a time. Both give the whole, where that is held.
    std::shared_ptr<Ground> part(Window window, Progress& progress);
    std::shared_ptr<Ground> sector(Cell observer, Window targets, Cell bulge, Progress& progress);

    /// Gives every stage from now on the DEM's projection, which long lines need.
    void tabulate_projection(Run& run);

    /// It is kept with the ground.
    const kernels::DeviceDem& device_dem_of(Ground& ground, Device device,
                                            Progress& progress) const;

private:
    Window around(Window tile) const;
    bool holds_whole() const;
    Window aligned() const;
    std::shared_ptr<Ground> read(Window window, Progress& progress);

    Run* run_;
    std::vector<io::HeightReader> readers_;
    ScreeningHeights heights_;
    bool in_metres_ = true;
    bool screened_;
    ScreeningCheck check_;
    Georeference grid_;
    std::vector<std::string> files_;
    int period_ = 0;
    Window window_;
    bool exact_lines_ = true;
    int reach_ = 0;
    std::optional<ProjectionTables> projection_;
    std::shared_ptr<Ground> whole_;
};

}  // namespace terracast::visibility
