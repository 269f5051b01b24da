#include "engine/tools/risk/report/report_map.hpp"

#include <algorithm>
#include <set>

#include "engine/io/report/map_drawing.hpp"

namespace terracast::risk {

namespace {

io::MapLayer layer_of(const Zone& zone) {
    // The colours of the risk raster's style, one for each decade from 1e-8.
    constexpr auto colours = std::to_array({"#ffffb2", "#fecc5c", "#fd8d3c", "#e31a1c", "#800026"});
    const int decade = static_cast<int>(std::floor(std::log10(zone.level) + 1e-3));
    io::MapLayer layer{"Above " + zone.label(), colours.at(std::clamp(decade + 8, 0, 4)), 0.5,
                       true};
    for (const io::Line& ring : zone.shape.lines()) {
        layer.lines.push_back(values_of(ring, &io::Vertex::at));
    }
    return layer;
}

io::MapLayer routes_of(const Scenario& scenario) {
    constexpr std::size_t most = 200;
    io::MapLayer layer{"Routes", "#2c7bb6", 0.8};
    std::set<const Route*> drawn{nullptr};
    for (const Layout& layout : scenario.layouts) {
        if (!drawn.insert(layout.route).second) continue;
        if (layer.lines.size() == most) {
            layer.label = fmt::format("The first {} routes", most);
            break;
        }
        std::vector<Coordinates>& line = layer.lines.emplace_back();
        for (const kernels::Leg& leg : layout.route->legs) {
            const int steps = 1 + static_cast<int>(20 * std::abs(leg.turn));
            for (int step = 0; step <= steps; ++step) {
                line.push_back(scenario.airport.on_map(leg.at(static_cast<double>(step) / steps)));
            }
        }
    }
    return layer;
}

}  // namespace

std::string map_of(const RiskCalculation& calculation) {
    const Airport& airport = calculation.scenario().airport;
    io::MapLayer runways{"Runways", "#222222", 3};
    std::optional<Bounds> view;
    const auto show = [&](Bounds area) { view = enclosing(view.value_or(area), area); };
    for (const Runway& runway : airport.runways()) {
        runways.lines.push_back({airport.on_map(runway.start), airport.on_map(runway.end)});
        for (const auto [x, y] : runways.lines.back()) show({x - 500, x + 500, y - 500, y + 500});
    }

    // Fit the view to the zones of 1e-6 and above, if any. The wider zones would leave these, which
    // planners use, too small to read.
    const bool has_inner = std::ranges::any_of(
        calculation.zones(), [](const Zone& zone) { return zone.shape && zone.level >= 1e-6; });
    std::vector<io::MapLayer> layers;
    for (const Zone& zone : calculation.zones()) {
        if (!zone.shape) continue;
        layers.push_back(layer_of(zone));
        if (!has_inner || zone.level >= 1e-6) show(zone.shape.bounds());
    }
    if (io::MapLayer routes = routes_of(calculation.scenario()); !routes.lines.empty()) {
        layers.push_back(std::move(routes));
    }
    layers.push_back(std::move(runways));
    return io::drawn_map(layers, view.value_or(Bounds{}));
}

}  // namespace terracast::risk
