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
    std::string name;                  ///< The layer's name in messages.
    std::optional<double> date_epoch;  ///< See InputTable::date_epoch.

    /// Returns the layer's CRS as WKT, or an empty string if it has none.
    std::string crs() const;
};

struct LayerRequest {
    std::string encoding;  ///< The encoding of a shapefile that declares none.
    bool serial_dates = false;
    std::function<bool(OGRLayer&)> suits;  ///< Chooses among several layers.
    bool may_be_empty = false;
};

/// Opens the layer that `source` names, or else the only one that suits the request. Refuses a file
/// in which several suit. Messages call it `name`.
Layer open_layer(const std::string& source, const std::string& name, const LayerRequest& request);

}  // namespace terracast::io
