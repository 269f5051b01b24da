// Reads the bands of a raster of anything but heights, with their scale and offset applied.
#pragma once

#include <functional>
#include <memory>

#include "engine/geodesy/georeference.hpp"
#include "engine/io/raster/band.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

class RasterSource;

class ValueReader {
public:
    /// Opens the raster. A secondary raster passes the job's CRS as `main`, and takes it if
    /// it has none.
    ValueReader(RasterInput input, std::string_view parameter, const Warn& warn, Progress& progress,
                const Crs* main = nullptr);

    /// Opens a raster whose place does not matter to the tool, such as a photograph. It needs
    /// neither georeferencing nor a CRS.
    static ValueReader of_image(RasterInput input, std::string_view parameter, const Warn& warn,
                                Progress& progress);

    int band_count() const;

    /// Selects the band that the other functions are about. At first it is the input's.
    void select_band(int number, Progress& progress);

    /// The band's label. A description that is a time with a zone serves as its time.
    BandLabel label() const;
    BandLabel label(int band) const;

    /// The band's type and its nodata tag. Types that no result can have count as float32.
    CellFormat format() const;
    /// True if single precision cannot hold every value that the band may have.
    bool needs_doubles() const;
    bool is_scaled() const;
    bool has_palette() const;
    std::vector<Rgba> palette() const;
    bool may_have_nodata() const;

    const std::string& name() const { return name_; }
    const Georeference& georeference() const { return georeference_; }
    std::vector<std::string> files() const;
    std::string unit() const;

    /// The pages of a TIFF that has several, as paths. The reader itself has only the first.
    std::vector<std::string> pages() const;

    /// Splits the raster into pieces for reading. Refuses a raster that is too large to read whole.
    Tiling pieces() const;

    /// True if the band's description or the dataset's metadata contains `words`.
    bool mentions(std::string_view words) const;

    /// Returns an item of the dataset's metadata, or an empty string.
    std::string metadata(const char* key) const;

    /// Reads a window, with the band's scale and offset applied, and NaN for nodata.
    Grid<double> read(Window window, Progress& progress) const;

    /// Like read(), on several threads if the format allows, into cells that start at `first`,
    /// `stride` a row. Warns of a value that looks like a marker of voids, but has no tag.
    template <class T>
    void read_into(Window window, T* first, int stride, const Warn& warn, Progress& progress) const;

    /// Like read_into(), for several bands, one below the other. It may select another band.
    void read_bands(std::span<const int> bands, Window window, float* first, const Warn& warn,
                    Progress& progress);

    /// True if reading one band costs as much as reading all.
    bool is_pixel_interleaved() const;

    /// For a raster from of_image(), when distances are needed: refuses or warns as the constructor
    /// does.
    void check_crs(const Warn& warn) const;

    /// Takes the raster to be in `crs` unless both lie on the globe. Warns of any doubt.
    void match_crs(const Crs& crs, const Warn& warn);

    /// A callback that maps a cell's value to the one to use, or throws if it is not allowed.
    using Check = std::function<double(double)>;
    using Take = std::function<void(Window, GridView<const double>)>;

    enum class Meaning : std::uint8_t {
        counts,   ///< Distributed by area, so that totals are kept.
        classes,  ///< Nearest neighbour. Class values are above 0.
    };

    /// Resamples the raster onto `onto`, and passes `take` one window after another, which may
    /// overlap. Nodata, and cells that a window's part of the raster does not reach, are 0.
    void read_onto(const Georeference& onto, Meaning meaning, const Check& check, const Take& take,
                   Progress& progress) const;

    /// As Georeference::sides_touching(), for a grid in any CRS.
    std::vector<std::pair<Georeference, Window>> sides_under(const Georeference& onto) const;

    /// Estimates how many cells read_onto() reads.
    std::int64_t cells_under(const Georeference& onto) const;

private:
    ValueReader(std::string name, std::shared_ptr<RasterSource> source);

    void warn_of_markers(ValueRange extremes, const Warn& warn) const;
    void read_side(const Georeference& from, Window source, const Georeference& onto,
                   Meaning meaning, const Check& check, const Take& take, Progress& progress) const;

    std::string name_;
    std::shared_ptr<RasterSource> source_;
    Georeference georeference_;
};

/// True if an input that may be either is a table or vector layer, not a raster.
bool is_vector(const RasterInput& input);

/// True if release 0.1.0 could have silently read other values or positions from the input.
bool differs_from_first_release(const RasterInput& input, Progress& progress);

}  // namespace terracast::io
