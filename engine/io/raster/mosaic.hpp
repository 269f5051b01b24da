// Looks behind a virtual raster, which hides its sources' damage and reads its gaps as 0.
#pragma once

#include <map>

#include "engine/io/raster/mosaic_sources.hpp"

namespace terracast::io {

/// Sources are opened only when a window needs them, since a mosaic may have thousands.
class Mosaic {
public:
    /// The band must outlive it. For an ordinary raster it does nothing. Messages call it `name`.
    Mosaic(GDALRasterBand& band, std::string name, int depth = 0);

    /// Refuses a local source under the window that is cut off or damaged.
    void check(Window window, Progress& progress);

    bool may_hide_gaps() const { return may_hide_gaps_; }

    /// Keeps only those of the points, in fractional columns and rows, where no source has a value.
    void keep_gaps(std::vector<Coordinates>& points);

    /// Frees the blocks that keep_gaps() read.
    void drop_caches();

private:
    struct OpenSource;

    /// Null if it cannot be opened, which GDAL reports when it reads there.
    std::shared_ptr<OpenSource> open(std::size_t index);

    /// Whether the rectangles of the sources leave a cell of the window out, with no nodata value.
    bool has_unmarked_gap(Window window) const;

    /// Refuses a source whose cells GDAL hands on wrongly.
    static void check_use(const MosaicSource& source, const OpenSource& opened, Window part,
                          const std::string& name);

    GDALRasterBand* band_;
    std::string name_;
    int depth_;
    std::vector<MosaicSource> sources_;
    std::vector<bool> checked_;
    bool may_hide_gaps_ = false;
    std::map<std::size_t, std::shared_ptr<OpenSource>> open_sources_;
};

}  // namespace terracast::io
