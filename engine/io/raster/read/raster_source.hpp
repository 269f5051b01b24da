// A user's raster, from a file or from memory: its grid, its bands, and their stored values of any
// type. HeightReader and ValueReader give those values their meaning.
#pragma once

#include "engine/io/raster/read/cf_axes.hpp"
#include "engine/io/raster/read/mosaic.hpp"

namespace terracast::io {

class RasterSource {
public:
    /// Refuses a raster that is damaged or, unless it `may_be_unplaced`, not georeferenced.
    /// Messages call it `name`.
    RasterSource(RasterInput input, std::string name, Progress& progress,
                 bool may_be_unplaced = false);

    /// Selects the band, counted from 1, that the other functions are about. At first it is the
    /// input's.
    void select_band(int number, Progress& progress);
    GDALRasterBand& band() const { return *dataset_->GetRasterBand(input_.band); }

    /// The raster's grid, with the input's CRS if it gives one. The grid may have no CRS.
    const Georeference& georeference() const { return georeference_; }

    /// The input's extra nodata values, and the band's own. read() does not replace them with NaN.
    std::vector<ValueRange> nodata() const { return nodata(band()); }
    std::vector<ValueRange> nodata(GDALRasterBand& of_band) const;

    /// True if any cell of the band can be nodata.
    bool may_have_nodata();

    /// Lists every file that the raster reads.
    std::vector<std::string> files() const;

    /// True if release 0.1.0 could have silently read other values or positions from the raster.
    bool differs_from_first_release() const;

    /// Cuts a window into pieces of whole blocks. GDAL's cache is emptied after each, so reading
    /// takes little memory beside the result.
    std::vector<Window> chunks_of(Window window) const;

    /// True if chunks are best read in parallel, each thread with a dataset from reopen().
    bool reads_in_parallel() const;
    GDALDatasetUniquePtr reopen() const;

    /// Refuses damaged source files under `window`. Call it before reading the window.
    void check(Window window, Progress& progress) { mosaic().check(window, progress); }

    /// Reads `window` into the cells that start at `first`, `stride` cells a row. Masked cells and
    /// a mosaic's gaps are NaN. A null `dataset` means the source's own.
    template <class T>
    void read(Window window, T* first, int stride, GDALDataset* dataset = nullptr);

    /// Reads `window` of several bands, one below the other, with each block decoded once. Returns
    /// false, and reads nothing, for a raster that must go band by band through read().
    bool read_together(std::span<const int> bands, Window window, float* first);

    /// True if each block holds all bands.
    bool is_pixel_interleaved() const;

private:
    /// Determines the raster's georeferencing. May reopen the dataset.
    Georeference settle_grid(bool may_be_unplaced);
    Mosaic& mosaic() { return mosaics_.at(input_.band); }

    template <class T>
    void read_stored(GDALRasterBand& band, Window window, T* first, int stride);

    RasterInput input_;
    std::string name_;
    GDALDatasetUniquePtr dataset_;
    std::optional<StorageOrder> order_;  ///< Set if GDAL's row and column order is not used.
    Georeference georeference_;
    std::map<int, Mosaic> mosaics_;  ///< For each band that was selected.
};

}  // namespace terracast::io
