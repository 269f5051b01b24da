// Opens a user's table or vector layer.
#pragma once

#include <functional>

#include <ogrsf_frmts.h>

#include "engine/io/gdal.hpp"

namespace terracast::io {

struct Layer {
    std::shared_ptr<void> copy;  ///< Holds the file in memory that `dataset` reads, if any.
    GDALDatasetUniquePtr dataset;
    OGRLayer* features = nullptr;
    std::string name;                  ///< For messages.
    std::optional<double> date_epoch;  ///< See InputTable.

    /// As WKT, or empty if it has none.
    std::string crs() const;
};

struct LayerRequest {
    std::string encoding;  ///< Of a shapefile that declares none.
    bool serial_dates = false;
    std::function<bool(OGRLayer&)> suits;  ///< Chooses among several layers.
};

/// Refuses a file in which several layers suit, unless `source` names one. Messages call it `name`.
Layer open_layer(const std::string& source, const std::string& name, const LayerRequest& request);

}  // namespace terracast::io
