// The datasets behind a virtual one: a VRT, a tile index or a stored GDAL pipeline.
#pragma once

#include "engine/io/gdal.hpp"

namespace terracast::io {

struct MosaicSource {
    std::string name;  ///< The dataset's name, as GDAL opens it.
    int of_band = 0;   ///< The mosaic's band that the source feeds, or 0 for all.
    int band = 1;      ///< The source's band that is read.
    Window covers;     ///< The mosaic's cells that the source may fill.

    /// Maps the mosaic's columns and rows to the source's. If absent, `warp` does, or else the
    /// georeferencing of both.
    std::optional<GeoTransform> to_source;
    std::string warp;  ///< A transformer in GDAL's XML.

    bool is_interpolated = false;  ///< A mosaic cell mixes several source cells.
    Cell needs;                    ///< How many source columns and rows are needed, or 0.
};

struct MosaicSources {
    std::vector<MosaicSource> all;
    /// Whether cells that no source fills are read as 0, with nothing to mark them.
    bool may_hide_gaps = false;
};

/// Lists the sources of a virtual raster. An ordinary raster has none.
MosaicSources sources_of(GDALDataset& dataset);

}  // namespace terracast::io
