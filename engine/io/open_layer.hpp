// Opens a user's table or vector layer.
#pragma once

#include <ogrsf_frmts.h>

#include "engine/io/gdal.hpp"

namespace terracast::io {

struct Layer {
    GDALDatasetUniquePtr dataset;
    OGRLayer* features = nullptr;
    std::string name;  ///< For messages.

    /// As WKT, or empty if it has none.
    std::string crs() const;
};

/// Refuses a file of several layers unless one is picked. Drivers ignore the `open_options` that
/// they do not have.
Layer open_layer(const std::string& source, std::string_view parameter,
                 const std::vector<std::string>& open_options);

}  // namespace terracast::io
