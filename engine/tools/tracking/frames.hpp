// The bands of one raster or of several, in the order of their times.
#pragma once

#include "engine/io/input_context.hpp"
#include "engine/io/raster/read/value_reader.hpp"
#include "engine/tools/tracking/scene.hpp"
#include "kernels/core/span.hpp"

namespace terracast::tracking {

/// It keeps one file open at a time, and is not thread-safe.
class Frames {
public:
    /// Refuses rasters on different grids, and times that are missing or repeated.
    Frames(const TrackObjectsOptions& options, const io::InputContext& context);

    int count() const { return static_cast<int>(frames_.size()); }
    const Scene& scene() const { return scene_; }
    const Georeference& own_grid() const { return own_grid_; }

    /// As own_grid(), but an image with no place lies where QGIS shows it, and no column repeats.
    const Georeference& grid() const { return grid_; }

    /// What the lengths on grid() must be multiplied by, for `cell_size`.
    double scale() const { return scale_; }

    bool are_pixel_interleaved() const { return reader_->is_pixel_interleaved(); }

    /// Reads a window of some frames, one below the other, with NaN for nodata.
    void read(Span frames, Window window, float* first, Progress& progress);

private:
    struct Frame {
        int raster;
        int band;
        std::optional<double> time;
    };

    io::ValueReader& open(int raster, Progress& progress);
    void put_in_number_order();
    void split_into_pages(int raster, const io::ValueReader& reader);
    void take_grid(const io::ValueReader& reader);
    void check_grid(const io::ValueReader& reader) const;
    void add_bands(int raster, const io::ValueReader& reader);
    void settle_times();
    std::string name_of(const Frame& frame) const;

    const TrackObjectsOptions* options_;
    Warn warn_;
    std::vector<RasterInput> rasters_;  ///< With one for each page of a TIFF
    std::vector<std::string> names_;
    std::vector<Frame> frames_;
    std::unique_ptr<io::ValueReader> reader_;
    int open_raster_ = -1;
    std::string unread_axis_;  ///< Describes a time axis that gave no times.
    Georeference own_grid_;
    Georeference grid_;
    double scale_ = 1;
    Scene scene_;
};

}  // namespace terracast::tracking
