#include "engine/io/report/map_drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/geodesy/metric_crs.hpp"
#include "engine/io/report/markup.hpp"

namespace terracast::io {

namespace {

// The map's layout, in pixels.
constexpr int width_with_legend = 980;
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
        R"(<path d="{}" fill="{}" fill-rule="evenodd" stroke="{}" stroke-width="{}" {})"
        R"(stroke-linecap="round" stroke-linejoin="round"/>)"
        "\n",
        path, layer.filled ? layer.colour : "none", layer.filled ? "#555" : layer.colour,
        layer.width, layer.dashed ? R"(stroke-dasharray="5 5" )" : "");
}

std::string labels_of(const std::vector<Note>& labels, const GeoTransform& pixels) {
    std::string svg;
    std::vector<Coordinates> taken;
    for (const auto& [place, text] : labels) {
        const Coordinates wanted = pixels.to_grid(place);
        Coordinates at = wanted;
        const auto is_in_the_way = [&](Coordinates other) {
            return std::abs(other.x - at.x) < 28 && std::abs(other.y - at.y) < 13;
        };
        for (const int shift : {7, -7, 14, -14}) {
            if (std::ranges::any_of(taken, is_in_the_way)) at.y = wanted.y + shift;
        }
        taken.push_back(at);
        svg +=
            svg_text(at.x, at.y + 4, "middle", text,
                     R"(font-weight="bold" stroke="white" stroke-width="3" paint-order="stroke")");
    }
    return svg;
}

std::string scale_bar(double metres_per_pixel) {
    const double bar = Axis::up_to("", metres_per_pixel * map_width).tick / 2;
    return fmt::format(R"(<path d="M{} {}v6h{:.1f}v-6" fill="none" stroke="#333"/>)",
                       map_width + 14, map_height - 16, bar / metres_per_pixel) +
           svg_text(map_width + 14, map_height - 22, "start", fmt::format("{:g} km", bar / 1000));
}

}  // namespace

std::string drawn(const Map& map) {
    const Bounds& view = map.view;
    const Coordinates middle{std::midpoint(view.x_min, view.x_max),
                             std::midpoint(view.y_min, view.y_max)};
    // The ground metres in a unit of x and of y, which differ in degrees.
    const GroundMetric metric = ground_metric_at(map.crs, middle);
    const double per_x = std::hypot(metric.per_col.east, metric.per_col.north);
    const double per_y = std::hypot(metric.per_row.east, metric.per_row.north);
    const double metres = 1.12 * std::max(per_x * (view.x_max - view.x_min) / map_width,
                                          per_y * (view.y_max - view.y_min) / map_height);
    const auto grid_of = [&](int fineness) {
        const Coordinates pixel{metres / per_x, metres / per_y};
        return Georeference{fineness * map_width,
                            fineness * map_height,
                            {middle.x - pixel.x * map_width / 2, pixel.x / fineness, 0,
                             middle.y + pixel.y * map_height / 2, 0, -pixel.y / fineness},
                            map.crs};
    };
    const GeoTransform pixels = grid_of(1).transform;

    std::string fills;
    std::string strokes;
    std::string legend;
    for (int y = 20; const MapLayer& layer : map.layers) {
        (layer.filled ? fills : strokes) += path_of(layer, pixels);
        legend += svg_key(map_width + 14, y, layer.colour, layer.filled ? 12 : layer.width,
                          layer.label, layer.dashed);
        y += 20;
    }
    if (map.backdrop != nullptr) {
        // Twice the pixels stay sharp in print.
        fills = fmt::format(R"(<image width="{}" height="{}" opacity="0.8" href="{}"/>)"
                            R"(<g opacity="0.55">{}</g>)",
                            map_width, map_height, map.backdrop->data_uri(grid_of(2)), fills);
    }
    // Not every viewer clips, so the legend's background covers what sticks out of the map.
    const std::string frame =
        fmt::format(R"(<rect x="{0}" width="{1}" height="{2}" fill="white"/>)"
                    R"(<rect x="0.5" y="0.5" width="{0}" height="{3}" fill="none" stroke="#333"/>)",
                    map_width, width_with_legend - map_width, map_height, map_height - 1);
    return svg_document(
        width_with_legend, map_height,
        fills + strokes + labels_of(map.labels, pixels) + frame + legend + scale_bar(metres));
}

}  // namespace terracast::io
