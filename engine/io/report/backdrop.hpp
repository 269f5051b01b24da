// A raster behind a report's map, such as an aerial photograph or a scanned map.
#pragma once

#include <memory>

#include "engine/geodesy/georeference.hpp"
#include "engine/io/input_context.hpp"
#include "engine/io/raster/raster.hpp"

namespace terracast::io {

class RasterSource;

class Backdrop {
public:
    /// Opens the raster, and notes its files in the context.
    Backdrop(const RasterInput& input, std::string_view parameter, const InputContext& context);

    /// Returns the picture on a grid of pixels, as the data URI of a JPEG. Three bands are red,
    /// green and blue, a palette has its colours, and one band is grey. Nodata is white.
    std::string data_uri(const Georeference& pixels) const;

private:
    std::string name_;
    Warn warn_;
    Progress* progress_;
    std::shared_ptr<RasterSource> source_;
};

}  // namespace terracast::io
