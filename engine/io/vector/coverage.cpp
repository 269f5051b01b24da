#include "engine/io/vector/coverage.hpp"

#include <ogr_geometry.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace terracast::io {

namespace {

/// Appends to `stops` the fractions along an edge at which it crosses the grid lines 0 to `count`.
void add_crossings(double from, double to, int count, std::vector<double>& stops) {
    const auto within = [&](double line) {
        return static_cast<int>(std::clamp(line, -1.0, count + 1.0));
    };
    const int last = std::min(within(std::ceil(std::max(from, to))) - 1, count);
    for (int line = within(std::floor(std::min(from, to))) + 1; line <= last; ++line) {
        stops.push_back((line - from) / (to - from));
    }
}

/// Adds a polygon edge, which covers all that lies to its right, with the sign of its direction.
/// `steps` accumulates the change in coverage from each cell to the next.
void add_side(Coordinates from, Coordinates to, double sign, GridView<double> steps) {
    std::vector<double> stops{0, 1};
    add_crossings(from.x, to.x, steps.cols, stops);
    add_crossings(from.y, to.y, steps.rows, stops);
    std::ranges::sort(stops);
    for (std::size_t index = 1; index < stops.size(); ++index) {
        const double middle = std::midpoint(stops[index - 1], stops[index]);
        const double x = std::max(0.0, std::lerp(from.x, to.x, middle));
        const double y = std::lerp(from.y, to.y, middle);
        if (x >= steps.cols || y < 0 || y >= steps.rows) continue;
        const Cell cell{static_cast<int>(x), static_cast<int>(y)};
        const double height = sign * (stops[index] - stops[index - 1]) * (to.y - from.y);
        steps[cell] += height * (cell.col + 1 - x);
        if (cell.col + 1 < steps.cols) steps[{cell.col + 1, cell.row}] += height * (x - cell.col);
    }
}

}  // namespace

Grid<double> coverage_of(const Shape& polygons, const GeoTransform& grid, Window window) {
    Grid<double> shares(window.cols, window.rows, 0);
    const GeoTransform local = grid.starting_at(window);
    for (const Shape& part : polygons.parts()) {
        const OGRPolygon* const polygon = part.geometry().toPolygon();
        for (const OGRLinearRing* const ring : *polygon) {
            const bool is_clockwise = (ring->isClockwise() != 0) == (local.determinant() > 0);
            const double sign = is_clockwise == (ring == polygon->getExteriorRing()) ? 1 : -1;
            const auto at = [&](int index) {
                return local.to_grid({ring->getX(index), ring->getY(index)});
            };
            for (int index = 1; index < ring->getNumPoints(); ++index) {
                add_side(at(index - 1), at(index), sign, shares.view());
            }
        }
    }
    for (int row = 0; row < window.rows; ++row) {
        double share = 0;
        for (double& cell : std::span(shares.view().row(row), window.cols)) {
            share += cell;
            cell = share > 1e-12 ? share : 0;  // Anything less is rounding error.
        }
    }
    return shares;
}

}  // namespace terracast::io
