// Writes a raster of several bands, or of one with a time, as one variable in NetCDF or Zarr.
//
// It follows the CF conventions. The dimensions are `time`, `y` and `x` if every band has a
// later time than the one before, and otherwise `band`, `y` and `x`.
#pragma once

#include "engine/io/gdal.hpp"

namespace terracast::io {

/// True if such a raster is written by write_series(). `format` is the name of GDAL's driver.
bool is_series(std::string_view format, int bands, bool has_time);

/// Refuses a grid that the coordinates `x` and `y` cannot describe.
void check_series_grid(const Georeference& grid, const std::string& destination);

struct SeriesFile {
    std::string path;
    std::string format;
    std::string variable;
    std::vector<std::string> creation_options;
};

/// Copies `source`, with its metadata as attributes. Returns false if GDAL failed.
bool write_series(GDALDataset& source, const SeriesFile& file, Progress& progress);

/// True if the only vector layer that GDAL finds in a NetCDF file is the first axis of a series.
bool has_only_a_band_axis(GDALDataset& dataset);

/// True for a Zarr store, which is a folder, that holds one result of Terracast's and nothing else.
bool is_own_zarr(const std::string& path);

}  // namespace terracast::io
