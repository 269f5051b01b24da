// Derives a NetCDF variable's grid from its coordinate variables (CF conventions, chapter 4). GDAL
// always takes the last dimension for x, and finds no grid on axes with no attributes.
#pragma once

#include "engine/io/gdal.hpp"

namespace terracast::io {

/// How stored cells lie on a north-up grid.
struct StorageOrder {
    bool is_transposed = false;  ///< A stored row runs along y.
    bool runs_west = false;
    bool runs_north = false;
};

struct CfAxes {
    GeoTransform transform;  ///< The north-up geotransform.
    StorageOrder order;
    bool in_degrees = false;     ///< The axes are longitude and latitude.
    bool in_kilometres = false;  ///< The axes are in km; `transform` is in metres.
};

/// Returns the band's CF axes, or nothing if it is not NetCDF or has none. Refuses uneven steps.
std::optional<CfAxes> cf_axes_of(GDALRasterBand& band, const std::string& name);

/// True if the band's values are depths, positive downwards.
bool counts_downwards(GDALRasterBand& band);

}  // namespace terracast::io
