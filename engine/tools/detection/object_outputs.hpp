// The layers and the rasters that show detected objects.
#pragma once

#include "engine/io/raster/write/raster_sink.hpp"
#include "engine/io/table/table.hpp"
#include "engine/tools/detection/imagery.hpp"
#include "engine/tools/detection/layers.hpp"

namespace terracast::detection {

/// Their boxes, or their centres.
Features features_of(std::span<const Object> objects, const Imagery& imagery, Geometry geometry);

/// The rasters lie on the image's own grid, and are nodata where it is, and outside the area.
class ObjectMaps {
public:
    /// All must outlive this object.
    ObjectMaps(std::span<const Object> objects, Imagery& imagery, const Area& area)
        : objects_(objects), imagery_(&imagery), area_(&area) {}

    /// Writes the best score of the objects whose boxes cover each cell, or 0.
    void write_scores(io::RasterSink& sink, Progress& progress);

    /// Writes the objects per hectare, in blocks of about `metres` a side.
    void write_density(io::RasterSink& sink, double metres, Progress& progress);

private:
    Tiling tiles() const { return {imagery_->own_grid().window(), 4096, 256}; }
    Grid<float> zeros_on(Window tile, Progress& progress);

    std::span<const Object> objects_;
    Imagery* imagery_;
    const Area* area_;
};

}  // namespace terracast::detection
