// Writes a result in the format that its file name asks for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/georeference.hpp"
#include "engine/io/raster/raster.hpp"
#include "kernels/core/progress.hpp"

class GDALDataset;

namespace terracast::io {

/// A result that was computed for part of its grid. The rest is nodata, and takes no memory.
struct PartialRaster {
    Raster computed;  ///< Its transform is that of the whole.
    Window whole;     ///< Counted from the corner of `computed`.

    /// `cells` lie at `part` of the grid `on`, and the result covers `whole` of it.
    template <class T>
    static PartialRaster of(const Grid<T>& cells, double void_value, const Georeference& on,
                            Window part, Window whole) {
        return {{.cells = cells.view(),
                 .owner = cells.storage(),
                 .transform = on.transform.starting_at(whole),
                 .crs = on.crs.wkt(),
                 .nodata = void_value},
                part.local(whole)};
    }

    /// In memory, sharing the cells where they cover it.
    Raster filled_out() const;
};

struct RasterLabels {
    std::string description;
    Metadata metadata;
};

enum class Precision : std::uint8_t { float32, float64, uint8 };

/// What stands for nodata among bytes.
inline constexpr std::uint8_t void_byte = 255;

class RasterWriter {
public:
    /// Refuses a name of no known format, and options that the format does not have.
    RasterWriter(std::string destination, std::string_view parameter,
                 const std::vector<std::string>& creation_options, int threads);

    /// Writes to `path`, a stand-in for the destination. Advances `progress` by the cells.
    void write(const std::string& path, const PartialRaster& raster, const RasterLabels& labels,
               Progress& progress, const Warn& warn) const;

    /// Makes a GeoTIFF that takes its bands one by one. Formats that cannot be written
    /// so get a draft at `draft_path` first.
    std::shared_ptr<GDALDataset> begin_bands(const std::string& path, const std::string& draft_path,
                                             Window size, int bands, Precision precision) const;

    /// Closes that dataset, and makes sure that `path` holds all of it.
    void finish_bands(std::shared_ptr<GDALDataset> bands, const std::string& path,
                      Progress& progress, const Warn& warn) const;

    /// What stands for nodata among floats.
    float void_value() const;

    std::runtime_error failure(const std::string& reason) const;

private:
    /// Tries it on a small raster beside `path`.
    void check_holds(int bands, Precision precision, const std::string& path) const;
    void copy(GDALDataset& source, const std::string& path, std::int64_t units, Progress& progress,
              const Warn& warn) const;

    std::string destination_;
    std::string format_;
    std::vector<std::string> creation_options_;
    int threads_;
};

}  // namespace terracast::io
