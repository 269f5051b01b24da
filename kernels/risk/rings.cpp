#include "kernels/risk/rings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include "kernels/core/parallel.hpp"

namespace terracast::kernels {

namespace {

double radius_of(double area) { return std::sqrt(area / std::numbers::pi); }

/// The distance in cells from the centre of cell 0 to the near edge of column or row `index`.
double near_edge(int index) { return std::max(0.0, std::abs(index) - 0.5); }

double gap_to(Cell offset) { return std::hypot(near_edge(offset.col), near_edge(offset.row)); }

/// The area of the part of a disc that lies beyond both x and y: a sector less two triangles.
double area_beyond(double radius, double x, double y) {
    if (std::hypot(x, y) >= radius) return 0;
    const double top = std::sqrt((radius - x) * (radius + x));
    const double side = std::sqrt((radius - y) * (radius + y));
    const double angle = std::atan2(side * top - x * y, side * x + y * top);
    return (radius * radius * angle - (top - y) * x - (side - x) * y) / 2;
}

}  // namespace

double disc_overlap(double radius, Cell offset, double cell_size) {
    const double left = near_edge(offset.col) * cell_size;
    const double low = near_edge(offset.row) * cell_size;
    const double right = (std::abs(offset.col) + 0.5) * cell_size;
    const double high = (std::abs(offset.row) + 0.5) * cell_size;
    const double in_quadrant = area_beyond(radius, left, low) - area_beyond(radius, right, low) -
                               area_beyond(radius, left, high) + area_beyond(radius, right, high);
    return std::max(0.0, in_quadrant) * (offset.col == 0 ? 2 : 1) * (offset.row == 0 ? 2 : 1);
}

int disc_reach(double area, double cell_size) {
    return static_cast<int>(std::ceil(radius_of(area) / cell_size - 0.5));
}

Rings::Rings(double largest_area, double cell_size) : cell_size_(cell_size) {
    for (int col = 0; col <= disc_reach(largest_area, cell_size); ++col) {
        for (int row = 0; row <= col; ++row) {
            if (gap_to({col, row}) * cell_size <= radius_of(largest_area)) {
                rings_.push_back({col, row});
            }
        }
    }
    rings_ = parallel::sorted<Cell>(rings_, gap_to);

    std::set<std::tuple<int, int, int>> in_order;
    for (int ring = 0; ring < size(); ++ring) {
        const auto [i, j] = rings_[ring];
        for (const int a : {-i, i}) {
            for (const int b : {-j, j}) in_order.insert({{a, b, ring}, {b, a, ring}});
        }
    }
    for (const auto& [row, col, ring] : in_order) taps_.push_back({{col, row}, ring});
}

std::vector<double> Rings::overlaps(double area) const {
    std::vector<double> areas;
    for (const Cell ring : rings_) {
        if (gap_to(ring) * cell_size_ >= radius_of(area)) break;
        areas.push_back(disc_overlap(radius_of(area), ring, cell_size_));
    }
    return areas;
}

}  // namespace terracast::kernels
