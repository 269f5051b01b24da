#include "engine/tools/risk/report/report_map.hpp"

#include <algorithm>
#include <set>

#include "engine/tools/risk/report/sections.hpp"

namespace terracast::risk {

namespace {

io::MapLayer routes_of(const Scenario& scenario) {
    constexpr std::size_t most = 200;
    io::MapLayer layer{"Routes", "#2c7bb6", 0.6};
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

std::string airport_map(const RiskCalculation& calculation) {
    const Airport& airport = calculation.scenario().airport;
    io::MapLayer runways{"Runways", "#222222", 3};
    std::optional<Bounds> view;
    for (const Runway& runway : airport.runways()) {
        runways.lines.push_back({airport.on_map(runway.start), airport.on_map(runway.end)});
        for (const auto [x, y] : runways.lines.back()) {
            const Bounds around{x - 500, x + 500, y - 500, y + 500};
            view = enclosing(view.value_or(around), around);
        }
    }
    io::Map map =
        map_of(calculation.study().zones, calculation.zoning(), view, calculation.backdrop());
    if (io::MapLayer routes = routes_of(calculation.scenario()); !routes.lines.empty()) {
        map.layers.push_back(std::move(routes));
    }
    map.layers.push_back(std::move(runways));

    // A name stands just before its runway's start, where it is painted.
    const double away =
        0.03 * std::max(map.view.x_max - map.view.x_min, map.view.y_max - map.view.y_min);
    for (const Runway& runway : airport.runways()) {
        const kernels::Vector2 heading =
            runway.is_pad() ? kernels::Vector2{0, -1} : runway.heading();
        map.labels.push_back(
            {airport.on_map(runway.start - away * heading), fmt::format("{:.12}", runway.name)});
    }
    io::MapLayer addresses{"Addresses", "#1b7837", 6};
    for (const AddressRisk& address : calculation.study().addresses) {
        addresses.lines.push_back({address.at});
    }
    constexpr std::size_t most_dots = 200;
    if (!addresses.lines.empty() && addresses.lines.size() <= most_dots) {
        map.layers.push_back(std::move(addresses));
    }
    return io::drawn(map);
}

}  // namespace terracast::risk
