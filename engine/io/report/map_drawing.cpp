#include "engine/io/report/map_drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/io/report/markup.hpp"
#include "engine/io/report/plot.hpp"

namespace terracast::io {

namespace {

// The map's layout, in pixels.
constexpr int width_with_legend = 960;
constexpr int map_height = 640;
constexpr int map_width = 760;

std::string path_of(const MapLayer& layer, const GeoTransform& pixels) {
    std::string path;
    for (const std::vector<Coordinates>& line : layer.lines) {
        Coordinates last = pixels.to_grid(line.front());
        path += fmt::format("M{:.1f} {:.1f}h0", last.x, last.y);
        for (const Coordinates& point : line) {
            const Coordinates at = pixels.to_grid(point);
            if (std::hypot(at.x - last.x, at.y - last.y) < 1 && &point != &line.back()) continue;
            path += fmt::format("L{:.1f} {:.1f}", at.x, at.y);
            last = at;
        }
    }
    return fmt::format(
        R"(<path d="{}" fill="{}" fill-rule="evenodd" stroke="{}" stroke-width="{}" )"
        R"(stroke-linecap="round" stroke-linejoin="round"/>)"
        "\n",
        path, layer.filled ? layer.colour : "none", layer.filled ? "#555" : layer.colour,
        layer.width);
}

}  // namespace

std::string drawn_map(const std::vector<MapLayer>& layers, Bounds view) {
    const double metres = 1.08 * std::max((view.x_max - view.x_min) / map_width,
                                          (view.y_max - view.y_min) / map_height);
    const GeoTransform pixels{
        std::midpoint(view.x_min, view.x_max) - metres * map_width / 2,  metres, 0,
        std::midpoint(view.y_min, view.y_max) + metres * map_height / 2, 0,      -metres};
    std::string map;
    std::string legend;
    for (int y = 20; const MapLayer& layer : layers) {
        map += path_of(layer, pixels);
        legend +=
            svg_key(map_width + 14, y, layer.colour, layer.filled ? 12 : layer.width, layer.label);
        y += 20;
    }
    // Not every viewer clips, so the legend's background covers what sticks out of the map.
    const std::string frame =
        fmt::format(R"(<rect x="{0}" width="{1}" height="{2}" fill="white"/>)"
                    R"(<rect x="0.5" y="0.5" width="{0}" height="{3}" fill="none" stroke="#333"/>)",
                    map_width, width_with_legend - map_width, map_height, map_height - 1);
    const double bar = Axis::up_to("", metres * map_width).tick / 2;
    const std::string scale =
        fmt::format(R"(<path d="M20 {}v6h{:.1f}v-6" fill="none" stroke="#333"/>)", map_height - 26,
                    bar / metres) +
        svg_text(20, map_height - 32, "start", fmt::format("{:g} km", bar / 1000));
    return svg_document(width_with_legend, map_height, map + frame + legend + scale);
}

}  // namespace terracast::io
