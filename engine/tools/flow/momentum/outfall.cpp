#include "engine/tools/flow/momentum/outfall.hpp"

namespace terracast::momentum {

namespace {

/// The median slope between values that lie far apart (Theil and Sen), which a pool does not
/// change.
double trend_of(std::span<const double> values) {
    std::vector<double> slopes;
    for (std::size_t apart = values.size() / 4 + 1; apart < values.size(); ++apart) {
        for (std::size_t first = 0; first + apart < values.size(); ++first) {
            slopes.push_back((values[first + apart] - values[first]) / static_cast<double>(apart));
        }
    }
    if (slopes.empty()) return 0;
    const auto middle = slopes.begin() + std::ssize(slopes) / 2;
    std::ranges::nth_element(slopes, middle);
    return *middle;
}

/// Returns the fall in one cell towards an edge that lies in the direction `way`. It is that of the
/// thalweg, since a row or a column climbs the bank of a river that meets the edge at an angle.
double fall_towards(GridView<const float> heights, Cell cell, Cell way, double aspect) {
    const auto at = [&](int inside, int aside) {
        return heights[{cell.col - inside * way.col + aside * way.row,
                        cell.row - inside * way.row + aside * way.col}];
    };
    int count = 0;
    while (count < outfall_reach && !std::isnan(at(count, 0))) ++count;
    std::vector<double> levels;
    std::vector<double> places;
    for (int inside = 0; inside < count; ++inside) {
        int lowest = 0;
        for (int aside = -outfall_reach / 2; aside <= outfall_reach / 2; ++aside) {
            if (at(inside, aside) < at(inside, lowest)) lowest = aside;
        }
        levels.push_back(at(inside, lowest));
        places.push_back(lowest * aspect);
    }
    return trend_of(levels) / (1 + std::min(std::pow(trend_of(places), 2), 1.0));
}

}  // namespace

Grid<float> outfall_of(const kernels::BedCells& cells, GridView<const float> heights) {
    Grid<float> slopes(cells.bed.cols(), cells.bed.rows(), 0.0F);
    for_each_cell(slopes.view(), slopes.view().window(), [&](Cell cell, float& slope) {
        const Cell wider{cell.col + outfall_reach, cell.row + outfall_reach};
        for (const Cell way : {Cell{-1, 0}, Cell{1, 0}, Cell{0, -1}, Cell{0, 1}}) {
            if (std::isnan(heights[wider]) ||
                !std::isnan(heights[{wider.col + way.col, wider.row + way.row}])) {
                continue;
            }
            const double along = (way.col != 0 ? cells.width : cells.height)[cell];
            const double across = (way.col != 0 ? cells.height : cells.width)[cell];
            slope = std::max(
                {slope,
                 static_cast<float>(fall_towards(heights, wider, way, across / along) / along),
                 kernels::Momentum::least_outfall});
        }
    });
    return slopes;
}

}  // namespace terracast::momentum
