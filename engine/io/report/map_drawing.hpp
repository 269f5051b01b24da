// A simple map, as SVG.
#pragma once

#include <string>
#include <vector>

#include "engine/geodesy/coordinates.hpp"

namespace terracast::io {

struct MapLayer {
    std::string label;
    std::string colour;
    double width = 1;  ///< The stroke width in pixels.
    bool filled = false;
    std::vector<std::vector<Coordinates>> lines;  ///< Lines or rings. A single point is a dot.
};

/// Draws an SVG map of at least `view`, in metres, with a legend and a scale bar. Later layers
/// lie on top.
std::string drawn_map(const std::vector<MapLayer>& layers, Bounds view);

}  // namespace terracast::io
