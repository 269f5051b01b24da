// The grid of a NetCDF variable by its coordinate variables (CF conventions, chapter 4). GDAL takes
// the last dimension for x whatever it is, and finds no grid on axes with no attributes.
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
    GeoTransform transform;  ///< North up.
    StorageOrder order;
    bool in_degrees = false;     ///< Of longitude and latitude.
    bool in_kilometres = false;  ///< Then `transform` is in metres.
};

/// Nothing for other formats, and for a variable with no such axes. Refuses uneven steps.
std::optional<CfAxes> cf_axes_of(GDALRasterBand& band, const std::string& name);

/// Whether its values are depths, which count downwards.
bool counts_downwards(GDALRasterBand& band);

}  // namespace terracast::io
