#include "tests/support/on_earth.hpp"

#include <memory>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/geodesy/longitude.hpp"

namespace terracast::test {

Georeference grid_in_degrees(int side, double cell_size) {
    const double width = cell_size / 82'850.8;
    const double height = cell_size / 111'073.3;
    return {side,
            side,
            {-width * side / 2, width, 0, 42 + height * side / 2, 0, -height},
            Crs::parse("EPSG:4326", "crs")};
}

reference::Earth earth_under(const Georeference& grid) {
    const auto forward = std::make_shared<Transformation>(grid.crs.longitude_latitude(), grid.crs);
    const auto inverse = std::make_shared<Transformation>(grid.crs, grid.crs.longitude_latitude());
    const GeoTransform map = grid.transform;
    const double middle = grid.centre_of(middle_of(grid.window())).x;
    const bool in_degrees = grid.crs.is_geographic();
    // PROJ brings every longitude to within 180 degrees, and so cuts a grid that goes past that.
    const double turn = grid.crs.name() == "WGS 84 / Pseudo-Mercator" ? 40'075'016.685578 : 0;
    const GroundMetric metric = GroundFrame(grid, middle_of(grid.window())).metric();
    return {.degrees_at =
                [=](double col, double row) {
                    const auto at =
                        (*inverse)(map.to_map(col + 0.5, row + 0.5)).value_or(Coordinates{});
                    return reference::Degrees{at.x, at.y};
                },
            .on_grid =
                [=](reference::Degrees degrees) {
                    auto at = (*forward)(Coordinates{degrees.longitude, degrees.latitude})
                                  .value_or(Coordinates{});
                    if (in_degrees) at.x += turns_between(at.x, middle);
                    if (turn > 0) at.x += turn * std::round((middle - at.x) / turn);
                    const Coordinates cell = map.to_grid(at);
                    return reference::Waypoint{cell.x - 0.5, cell.y - 0.5};
                },
            .spacing = 4 * std::min(metric.per_col.length(), metric.per_row.length())};
}

}  // namespace terracast::test
