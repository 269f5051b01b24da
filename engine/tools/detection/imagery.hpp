// A raster as a cascade sees it: bytes, on pixels that are square on the ground and north-up.
#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/tools/detection/detector.hpp"

namespace terracast::detection {

struct Pixels {
    Image image;
    Grid<std::uint8_t> voids;  ///< 1 at nodata. Empty if there is none.
};

/// Not thread-safe.
class Imagery {
public:
    /// Takes the `bands` that are given, or those of a `training` on as many, or else the red,
    /// green and blue, or the first. A raster needs no georeferencing.
    Imagery(const RasterInput& input, const std::vector<double>& bands,
            const io::InputContext& context, const std::optional<Training>& training = {});

    const std::string& name() const { return reader_.name(); }
    const Georeference& own_grid() const { return own_grid_; }
    const Georeference& grid() const { return grid_; }
    Cell size() const { return {grid_.cols, grid_.rows}; }

    /// In metres at the raster's middle, or 1 for an image with no place.
    double cell_size() const { return cell_size_; }

    /// Colour for three bands, terrain for one that may hold heights, and otherwise grey.
    Channels likely_channels() const;

    /// Refuses channels that the bands cannot give. For terrain, the band is read as a DEM from now
    /// on.
    void use(Channels channels);

    /// Averages the pixels up to `metres`, if they are much finer.
    void coarsen_to(double metres);

    /// Returns `given` if it has two values, or none for values that fit in bytes, or else that of
    /// a sample of the whole raster. `earlier` holds if it is much like that.
    Stretch stretch(const std::vector<double>& given, const std::optional<Stretch>& earlier);

    /// Tells one image from another, and says nothing of its name or place.
    std::string fingerprint();

    /// Returns where the top of grid() points at its middle, in degrees clockwise from true north,
    /// if it lies on the globe.
    std::optional<double> azimuth() const;

    std::vector<double> bands() const { return {bands_.begin(), bands_.end()}; }
    int band_count() const { return reader_.band_count(); }

    /// The cells around a window that its pixels depend on.
    int reach_of(const Recipe& recipe) const;
    static std::size_t bytes_per_cell(const Recipe& recipe);

    Pixels read(Window window, const Recipe& recipe, Progress& progress);
    Relief relief(Window window, const Recipe& recipe, Progress& progress);

    /// Returns the first band on a window of own_grid().
    Grid<float> read_own(Window window, Progress& progress);

private:
    Grid<float> read_band(std::size_t index, Window window, Progress& progress);

    io::InputContext context_;
    Progress uncounted_;
    RasterInput input_;
    io::ValueReader reader_;
    std::optional<io::HeightReader> heights_;
    std::vector<int> bands_;
    std::vector<io::Rgba> palette_;
    Georeference own_grid_;
    Georeference grid_;
    double cell_size_ = 1;
    bool is_resampled_ = false;
    bool is_averaged_ = false;
};

}  // namespace terracast::detection
