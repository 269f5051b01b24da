#include "engine/io/raster/align/apportion.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace terracast::io {

namespace {

/// The cells of a grid along one axis of the map.
struct Axis {
    double start = 0;
    double step = 1;
    int cells = 0;
};

/// The share of one cell that lies in another.
struct Overlap {
    int from = 0;
    int onto = 0;
    double share = 0;
};

std::vector<Overlap> overlaps_of(Axis from, Axis onto) {
    const auto edge = [&](int index) {
        const double place = (from.start - onto.start + index * from.step) / onto.step;
        // Rounding error must not move part of a count across an edge that the grids share.
        return std::abs(place - std::round(place)) < 1e-9 ? std::round(place) : place;
    };
    std::vector<Overlap> overlaps;
    for (int index = 0; index < from.cells; ++index) {
        const auto [low, high] = std::minmax({edge(index), edge(index + 1)});
        for (auto cell = static_cast<int>(std::clamp<double>(low, 0, onto.cells));
             cell < std::min<double>(high, onto.cells); ++cell) {
            const double shared = std::min(high, cell + 1.0) - std::max<double>(low, cell);
            overlaps.push_back({index, cell, shared / (high - low)});
        }
    }
    return overlaps;
}

}  // namespace

bool are_parallel(const GeoTransform& a, const GeoTransform& b) {
    return a.x_per_row == 0 && a.y_per_col == 0 && b.x_per_row == 0 && b.y_per_col == 0;
}

void apportion(GridView<const double> counts, const GeoTransform& from, GridView<double> sums,
               const GeoTransform& onto) {
    const std::vector<Overlap> cols =
        overlaps_of({from.x, from.x_per_col, counts.cols}, {onto.x, onto.x_per_col, sums.cols});
    const std::vector<Overlap> rows =
        overlaps_of({from.y, from.y_per_row, counts.rows}, {onto.y, onto.y_per_row, sums.rows});
    for (const Overlap& row : rows) {
        for (const Overlap& col : cols) {
            sums[{col.onto, row.onto}] += counts[{col.from, row.from}] * row.share * col.share;
        }
    }
}

}  // namespace terracast::io
