// The cells of tracked objects, as polygons and as a raster.
#pragma once

#include "engine/io/raster/write/raster_sink.hpp"
#include "engine/tools/tracking/frames.hpp"
#include "engine/tools/tracking/tracks.hpp"

namespace terracast::tracking {

Features outlines_of(const Tracks& tracks, const GeoTransform& grid, Progress& progress);

std::vector<io::BandLabel> band_labels_of(const Scene& scene);

/// Reads the frames again, for their nodata.
void write_labels(const Tracks& tracks, Frames& frames, io::RasterSink& sink, Progress& progress);

}  // namespace terracast::tracking
