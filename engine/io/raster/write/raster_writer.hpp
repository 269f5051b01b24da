// Writes a result in the format that its file name asks for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/georeference.hpp"
#include "engine/io/raster/band.hpp"
#include "kernels/core/progress.hpp"

class GDALDataset;

namespace terracast::io {

/// A result that was computed for part of its grid. The rest is nodata, and takes no memory.
struct PartialRaster {
    Raster computed;  ///< The computed cells, with the transform of the whole grid.
    Window whole;     ///< The whole grid, relative to the corner of `computed`.

    /// Wraps `cells`, which lie at `part` of the grid `on`, as a result that covers `whole` of it.
    template <class T>
    static PartialRaster of(const Grid<T>& cells, double nodata_value, const Georeference& on,
                            Window part, Window whole) {
        return {{.cells = cells.view(),
                 .owner = cells.storage(),
                 .transform = on.transform.starting_at(whole),
                 .crs = on.crs.wkt(),
                 .nodata = nodata_value},
                part.local(whole)};
    }

    /// Returns the whole raster in memory, sharing the computed cells if they cover it.
    Raster filled_out() const;
};

struct RasterLabels {
    std::string description;
    Metadata metadata;
};

class RasterWriter {
public:
    /// Refuses a file name of no known format, and creation options that the format does not have.
    RasterWriter(std::string destination, std::string_view parameter,
                 const std::vector<std::string>& creation_options, int threads);

    /// Writes to `path`, the destination's temporary file. Advances `progress` by the cell count.
    void write(const std::string& path, const PartialRaster& raster, const RasterLabels& labels,
               Progress& progress, const Warn& warn) const;

    /// Creates a GeoTIFF to be written band by band. For formats that cannot be written that way,
    /// it is a draft at `draft_path`.
    std::shared_ptr<GDALDataset> begin_bands(const std::string& path, const std::string& draft_path,
                                             const Georeference& grid,
                                             std::span<const BandLabel> labels,
                                             const CellFormat& cells) const;

    /// Closes the dataset from begin_bands(), and makes sure that `path` holds all of it.
    void finish_bands(std::shared_ptr<GDALDataset> bands, const std::string& path,
                      Progress& progress, const Warn& warn) const;

    /// The nodata value of floating-point rasters in this format.
    float nodata_value() const;

    std::runtime_error failure(const std::string& reason) const;

private:
    /// Refuses a format that cannot hold such bands, by writing a small trial raster beside `path`.
    void check_holds(int bands, const CellFormat& cells, bool is_placed,
                     const std::string& path) const;
    void copy(GDALDataset& source, const std::string& path, std::int64_t units, Progress& progress,
              const Warn& warn) const;

    std::string destination_;
    std::string parameter_;
    std::string format_;
    std::vector<std::string> creation_options_;
    int threads_;
};

}  // namespace terracast::io
