// The datasets behind a virtual one: a VRT, a tile index or a stored GDAL pipeline.
#pragma once

#include "engine/io/gdal.hpp"

namespace terracast::io {

struct MosaicSource {
    std::string name;  ///< As GDAL opens it.
    int of_band = 0;   ///< The mosaic's band that it feeds. 0 is all.
    int band = 1;      ///< Its own band that is read.
    Window covers;     ///< The mosaic's cells that it may fill.

    /// From the mosaic's columns and rows to its own: by this, or else as `warp` has it, or else by
    /// the georeferencing of both.
    std::optional<GeoTransform> to_source;
    std::string warp;  ///< A transformer in GDAL's XML.

    bool is_interpolated = false;  ///< Then a cell of the mosaic mixes several of its own.
    Cell needs;                    ///< The columns and rows of its own that are read, or 0.
};

struct MosaicSources {
    std::vector<MosaicSource> all;
    /// Whether cells that no source fills are read as 0, with nothing to mark them.
    bool may_hide_gaps = false;
};

/// None for an ordinary raster.
MosaicSources sources_of(GDALDataset& dataset);

}  // namespace terracast::io
