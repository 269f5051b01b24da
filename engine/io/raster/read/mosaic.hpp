// Inspects the sources of a virtual raster, which hides their damage and reads its gaps as 0.
#pragma once

#include <map>

#include "engine/io/raster/read/mosaic_sources.hpp"

namespace terracast::io {

/// A virtual raster's sources. Each is opened only when needed, since there may be thousands.
class Mosaic {
public:
    /// `band` must outlive the Mosaic, and messages call it `name`. An ordinary raster has no
    /// sources, so nothing is checked.
    Mosaic(GDALRasterBand& band, std::string name, int depth = 0);

    /// Refuses a local source under the window that is cut off or damaged.
    void check(Window window, Progress& progress);

    bool may_hide_gaps() const { return may_hide_gaps_; }

    /// False if the sources surely fill every cell. It may open them all.
    bool may_have_gaps();

    /// Keeps only the points, in fractional columns and rows, where no source has a value.
    void keep_gaps(std::vector<Coordinates>& points);

    /// Frees the blocks that keep_gaps() read.
    void drop_caches();

private:
    struct OpenSource;

    /// Opens a source. Returns null on failure, which GDAL reports when it reads there.
    std::shared_ptr<OpenSource> open(std::size_t index);

    /// True if a cell of `window` is outside every source's rectangle and the band has no nodata.
    bool has_unmarked_gap(Window window) const;

    /// Refuses a source that GDAL would read wrongly through the mosaic.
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
