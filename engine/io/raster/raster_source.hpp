// One band of a user's raster: where it lies, and its stored values with NaN for what is unknown.
#pragma once

#include "engine/io/raster/cf_axes.hpp"
#include "engine/io/raster/mosaic.hpp"

namespace terracast::io {

class RasterSource {
public:
    /// Refuses a raster that is damaged or has no place. Messages call it `name`.
    RasterSource(RasterInput input, std::string name, Progress& progress);

    GDALRasterBand& band() const { return *dataset_->GetRasterBand(input_.band); }

    /// With the input's CRS, if it gives one. It may have no CRS.
    const Georeference& georeference() const { return georeference_; }

    /// The input's further nodata values, and the band's own. read() leaves them in.
    std::vector<ValueRange> nodata() const;

    /// Every file that it reads.
    std::vector<std::string> files() const;

    /// Whether release 0.1.0 could have read other values or places from it, without an error.
    bool differs_from_0_1() const;

    /// Cuts a window into pieces of whole blocks. GDAL's cache is emptied after each, so reading
    /// takes little memory beside the result.
    std::vector<Window> chunks_of(Window window) const;

    /// Whether chunks are best read side by side, each thread with a dataset from reopen().
    bool reads_in_parallel() const;
    GDALDatasetUniquePtr reopen() const;

    /// Before a window is read: refuses damaged files behind it.
    void check(Window window, Progress& progress) { mosaic_.check(window, progress); }

    /// Fills the cells that start at `first`, `stride` cells a row. Masked cells and a mosaic's
    /// gaps are NaN. `dataset` is null for the source's own.
    template <class T>
    void read(Window window, T* first, int stride, GDALDataset* dataset = nullptr);

private:
    /// It may open the dataset anew.
    Georeference settle_grid();

    template <class T>
    void read_stored(GDALRasterBand& band, Window window, T* first, int stride);

    RasterInput input_;
    std::string name_;
    GDALDatasetUniquePtr dataset_;
    std::optional<StorageOrder> order_;  ///< If GDAL's own rows and columns are not used.
    Georeference georeference_;
    Mosaic mosaic_;
};

}  // namespace terracast::io
