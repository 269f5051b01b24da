#include "engine/tools/flock/airspace.hpp"

#include <numbers>

namespace terracast::flocking {

using namespace kernels::flock;

Airspace Airspace::over(const Georeference& grid) {
    const Cell middle = middle_of(grid.window());
    return {grid,
            {middle, {grid.cols / 2.0 - middle.col - 0.5, grid.rows / 2.0 - middle.row - 0.5}}};
}

Airspace Airspace::of_box(double side) {
    constexpr int cells = 100;
    return {{cells, cells, {0, side / cells, 0, side, 0, -side / cells}},
            {{0, cells - 1}, {-0.5, 0.5}}};
}

Airspace::Airspace(const Georeference& grid, Position origin)
    : grid_(grid), frame_(grid), is_on_globe_(grid.crs.is_on_globe()) {
    frame_.move_to(origin);
    centre_ = grid.transform.to_grid(grid.coordinates_of(frame_.centre()));
    const auto too_large = [&] {
        return InputError(
            "The DEM reaches over the limit of {:.0f} km from its middle. Set a smaller `extent`.",
            0.9e-3 * plane_radius);
    };
    constexpr int samples = 16;
    for (int row = 0; row <= samples; ++row) {
        for (int col = 0; col <= samples; ++col) {
            const std::optional<Coordinates> at = on_plane(grid.transform.to_map(
                1.0 * grid.cols * col / samples, 1.0 * grid.rows * row / samples));
            if (!at || !(std::hypot(at->x, at->y) < 0.9 * plane_radius)) throw too_large();
            bounds_ = enclosing(bounds_, {at->x, at->x, at->y, at->y});
        }
    }
    // Interpolation is then off by centimetres over a county, and by metres over a country.
    shift_ =
        static_cast<int>(std::ceil(std::log2(units_per_metre * std::max(span() / 256, 256.0))));
    const auto node_of = [&](double metres) { return in_units(metres) >> shift_; };
    const Cell first{node_of(bounds_.x_min) - 1, node_of(bounds_.y_min) - 1};
    origin_ = {first.col << shift_, first.row << shift_};
    nodes_ = {node_of(bounds_.x_max) + 3 - first.col, node_of(bounds_.y_max) + 3 - first.row};
    const double side = std::ldexp(metres_per_unit, shift_);
    for_each_cell(nodes_.view(), {first.col, first.row, nodes_.cols(), nodes_.rows()},
                  [&](Cell node, GridPoint& point) {
                      const std::optional<Coordinates> at =
                          on_map(Coordinates{side * node.col, side * node.row});
                      if (!at) throw too_large();
                      const auto [col, row] = grid.transform.to_grid(*at);
                      point = {static_cast<float>(col), static_cast<float>(row)};
                  });
}

std::optional<Coordinates> Airspace::on_plane(Coordinates on_map) const {
    const auto [col, row] = grid_.transform.to_grid(on_map);
    const std::optional<GroundOffset> way =
        is_on_globe_ ? frame_.true_offset(col - centre_.x, row - centre_.y)
                     : frame_.metric().offset(col - centre_.x, row - centre_.y);
    return way ? std::optional(Coordinates{way->east, way->north}) : std::nullopt;
}

std::optional<Coordinates> Airspace::on_map(Coordinates metres) const {
    if (is_on_globe_) {
        return frame_.coordinates_towards(std::atan2(metres.x, metres.y) * 180 / std::numbers::pi,
                                          std::hypot(metres.x, metres.y));
    }
    const GridOffset way = frame_.metric().on_grid({metres.x, metres.y});
    return grid_.transform.to_map(centre_.x + way.cols, centre_.y + way.rows);
}

Coordinates Airspace::on_map(Place place) const {
    const Coordinates metres{place.x / double{units_per_metre}, place.y / double{units_per_metre}};
    return on_map(metres).value_or(Coordinates{nodata, nodata});
}

}  // namespace terracast::flocking
