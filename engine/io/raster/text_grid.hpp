// Rasters stored as text, where GDAL's drivers are too lenient or too strict.
#pragma once

#include "engine/io/gdal.hpp"

namespace terracast::io {

/// Whether it is in the ASCII format of Esri, GRASS or Surfer.
bool is_ascii_grid(GDALDataset& dataset);

/// Refuses one with too few or too many values, or with a word among them. GDAL would shift all
/// later cells, or read the word as 0.
void check_ascii_grid(GDALDataset& dataset, const std::string& name, Progress& progress);

/// Lines of x, y and a value, in any order and with any cells missing, as a dataset in memory.
/// Refuses points that lie on no regular grid.
GDALDatasetUniquePtr grid_from_xyz(const std::string& path, const std::string& name,
                                   Progress& progress);

}  // namespace terracast::io
