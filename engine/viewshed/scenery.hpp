// The DEM and the screening of a visibility run, and observers placed on them.
#pragma once

#include "engine/catalogue/run.hpp"
#include "engine/geodesy/ground_frame.hpp"
#include "engine/io/height_reader.hpp"
#include "engine/viewshed/options.hpp"

namespace terracast::visibility {

class Scenery {
public:
    /// Reads the headers.
    Scenery(const SceneryOptions& options, Run& run);

    const Georeference& grid() const { return grid_; }
    const std::vector<std::string>& files() const { return files_; }
    bool is_screened() const { return screened_; }

    /// Until read().
    const io::HeightReader& dem() const { return readers_.front(); }

    /// The cells of an extent, or all.
    Window window_of(const std::optional<Extent>& extent, const Warn& warn) const;

    /// Widened to what R2 needs, whose lines pass beside the cells and are interpolated from one
    /// cell farther.
    Window with_margin(Window cells) const { return overlap(cells.grown(1), grid_.window()); }

    /// Reads that part as a step of the run, and closes the files.
    void read(Window window, Run& run);

    Window window() const { return window_; }
    GridView<const float> ground() const { return ground_.view(); }

    /// These two take a cell of the DEM that was read.
    float height_at(Cell cell) const { return ground_[window_.local(cell)]; }
    float screening_at(Cell cell) const {
        return screened_ ? surface_[window_.local(cell)] - height_at(cell) : 0;
    }

    kernels::Stage stage(bool exact_lines, Device device, Progress& progress) const {
        return {ground_.view(), surface_.view(), exact_lines, device, progress};
    }

private:
    std::vector<io::HeightReader> readers_;
    ScreeningHeights heights_;
    bool screened_;
    Georeference grid_;
    std::vector<std::string> files_;
    Window window_;
    Grid<float> ground_;
    Grid<float> surface_;
};

/// For an observer at the frame's centre, in the DEM's cells. Its targets are those of `extent`
/// that may be in range.
kernels::Viewpoint viewpoint_at(const GroundFrame& frame, const ViewSettings& settings,
                                const SightOptions& options, Window extent);

/// Turns a viewpoint's cells into those of the scenery's stage, and its altitude into a height.
/// Says what is wrong if that is below the ground.
std::optional<std::string> put_on_stage(kernels::Viewpoint& viewpoint, const ViewSettings& settings,
                                        const Scenery& scenery);

}  // namespace terracast::visibility
