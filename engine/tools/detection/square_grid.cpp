#include "engine/tools/detection/square_grid.hpp"

#include "engine/geodesy/ground_frame.hpp"

namespace terracast::detection {

SquareGrid square_grid_for(const Georeference& raster, std::optional<double> cell_size,
                           const Warn& warn) {
    GroundFrame frame(raster, middle_of(raster.window()));
    const GroundMetric metric = frame.metric();
    for (const Cell corner : {Cell{0, 0}, Cell{raster.cols - 1, raster.rows - 1}}) {
        if (frame.try_to_move_to({corner}) &&
            std::abs(frame.metric().cell_area() / metric.cell_area() - 1) < 0.1) {
            continue;
        }
        warn(
            "The cells of `input` change their size across it, and sizes are those at its middle. "
            "Warp it to a local CRS.");
    }
    const GeoTransform& own = raster.transform;
    const Coordinates below =
        GeoTransform{0, own.x_per_col, own.x_per_row, 0, own.y_per_col, own.y_per_row}.to_grid(
            {0, -1});
    const GroundOffset south = metric.offset(below.x, below.y);
    // A raster's rows may run down the map, or to the true south.
    const auto is_near = [](GroundOffset a, GroundOffset b, double share) {
        return std::hypot(a.east - b.east, a.north - b.north) < share * a.length();
    };
    const double length = metric.per_row.length();
    const auto runs = [&](GroundOffset way) {
        return is_near(metric.per_row,
                       {way.east * length / way.length(), way.north * length / way.length()}, 0.05);
    };
    if (!cell_size && (runs(south) || runs({0, -1})) &&
        is_near(metric.per_col, {-metric.per_row.north, metric.per_row.east}, 0.01)) {
        return {raster, std::sqrt(metric.cell_area())};
    }
    const double size =
        cell_size.value_or(std::min(metric.per_col.length(), metric.per_row.length()));
    const double height = size / south.length();
    const GridOffset right = metric.on_grid({-south.north * height, south.east * height});
    GeoTransform square{0, right.cols * own.x_per_col + right.rows * own.x_per_row, 0,
                        0, right.cols * own.y_per_col + right.rows * own.y_per_row, -height};

    // Within 1% of square, cells keep their size, and so their values.
    const auto snap = [](double& value, double to, double scale) {
        value = std::abs(value - to) < 0.01 * std::abs(scale) ? to : value;
    };
    snap(square.y_per_col, 0, height);
    if (own.x_per_row == 0 && own.y_per_col == 0) {
        snap(square.x_per_col, std::copysign(own.x_per_col, square.x_per_col), own.x_per_col);
        snap(square.y_per_row, -std::abs(own.y_per_row), own.y_per_row);
    } else if (own.x_per_col == 0 && own.y_per_row == 0) {
        snap(square.x_per_col, std::copysign(own.x_per_row, square.x_per_col), own.x_per_row);
        snap(square.y_per_row, -std::abs(own.y_per_col), own.y_per_col);
    }
    Bounds cells{HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL};
    for (const Cell corner :
         {Cell{0, 0}, Cell{raster.cols, 0}, Cell{0, raster.rows}, Cell{raster.cols, raster.rows}}) {
        const Coordinates at = own.to_map(corner.col, corner.row);
        const auto [col, row] = square.to_grid({at.x - own.x, at.y - own.y});
        cells = enclosing(cells, {col, col, row, row});
    }
    const Coordinates origin = square.to_map(cells.x_min, cells.y_min);
    square.x = own.x + origin.x;
    square.y = own.y + origin.y;
    const auto count = [](double span) {
        if (!(span < max_grid_side)) {
            throw InputError(
                "`input` would have over {} square cells a side. Warp it to a local CRS.",
                max_grid_side);
        }
        return std::max(1, static_cast<int>(std::ceil(span - 1e-6)));
    };
    return {
        {count(cells.x_max - cells.x_min), count(cells.y_max - cells.y_min), square, raster.crs},
        size,
        false};
}

}  // namespace terracast::detection
