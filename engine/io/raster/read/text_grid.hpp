// Rasters stored as text, where GDAL's drivers are too lenient or too strict.
#pragma once

#include "engine/io/gdal.hpp"

namespace terracast::io {

/// True if the dataset is an Esri, GRASS, Surfer or ISG ASCII grid.
bool is_ascii_grid(GDALDataset& dataset);

/// Refuses an ASCII grid with too few or too many values, or with a word among them. GDAL would
/// shift all later cells, or read the word as 0.
void check_ascii_grid(GDALDataset& dataset, const std::string& name, Progress& progress);

/// Reads lines of x, y and a value, in any order and with any cells missing, into a dataset in
/// memory. Refuses points that lie on no regular grid.
GDALDatasetUniquePtr grid_from_xyz(const std::string& path, const std::string& name,
                                   Progress& progress);

}  // namespace terracast::io
