// A simple map, as SVG.
#pragma once

#include <string>
#include <vector>

#include "engine/io/report/backdrop.hpp"
#include "engine/io/report/plot.hpp"

namespace terracast::io {

struct MapLayer {
    std::string label;
    std::string colour;
    double width = 1;  ///< The stroke width in pixels.
    bool filled = false;
    bool dashed = false;
    std::vector<std::vector<Coordinates>> lines;  ///< Lines or rings. A single point is a dot.
};

struct Map {
    std::vector<MapLayer> layers;  ///< Later ones lie on top.
    std::vector<Note> labels;      ///< One that would cover an earlier one is moved up or down.
    Bounds view;                   ///< The least that the map shows.
    Crs crs;
    const Backdrop* backdrop = nullptr;
};

/// Draws the map with a legend and a scale bar.
std::string drawn(const Map& map);

}  // namespace terracast::io
