#include "tests/reference/flow.hpp"

#include <cmath>
#include <numeric>

namespace terracast::reference {

namespace {

using Four = std::array<double, 4>;
constexpr std::array<Cell, 4> north_west_east_south{{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}};

double sum_of(const Four& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

std::optional<Cell> neighbour(const Grid<double>& bed, Cell cell, int side) {
    const Cell next{cell.col + north_west_east_south.at(side).col,
                    cell.row + north_west_east_south.at(side).row};
    if (!bed.view().window().contains(next) || std::isnan(bed[next])) return std::nullopt;
    return next;
}

Four outflows(const Grid<double>& bed, const Grid<double>& thickness, Cell cell,
              const kernels::FlowRule& rule, double least_drop) {
    const double surface = bed[cell] + thickness[cell];
    std::array<double, 5> levels{bed[cell] + rule.adherence};
    std::array<bool, 5> in_set{true};
    const bool by_slope = rule.spreading == kernels::Spreading::slope;
    Four drops{};
    for (int side = 0; side < 4; ++side) {
        const std::optional<Cell> next = neighbour(bed, cell, side);
        const double level = levels[1 + side] = next ? bed[*next] + thickness[*next] : bed[cell];
        in_set[1 + side] = (next || rule.boundary == kernels::Boundary::open) &&
                           (by_slope || least_drop == 0 || surface - level > least_drop);
        if (in_set[1 + side] && level < surface) drops[side] = surface - level;
    }

    const double down = std::max(drops[0], drops[3]);
    const double across = std::max(drops[1], drops[2]);
    if (by_slope && rule.row_weight * (down * down) + rule.col_weight * (across * across) <=
                        least_drop * least_drop) {
        return {};
    }

    double average = 0;
    for (bool removed = true; removed;) {
        average = thickness[cell] - rule.adherence;
        int count = 0;
        for (int member = 0; member < 5; ++member) {
            if (!in_set[member]) continue;
            average += levels[member];
            ++count;
        }
        average /= count;
        removed = false;
        for (int member = 0; member < 5; ++member) {
            if (!in_set[member] || levels[member] < average) continue;
            in_set[member] = false;
            removed = true;
        }
    }

    Four flows{};
    for (int side = 0; side < 4; ++side) {
        if (in_set[1 + side]) flows[side] = (average - levels[1 + side]) * rule.relaxation;
    }
    if (by_slope) {
        drops = {rule.row_weight * drops[0], rule.col_weight * drops[1], rule.col_weight * drops[2],
                 rule.row_weight * drops[3]};
        double per_drop = sum_of(drops) > 0 ? sum_of(flows) / sum_of(drops) : 0;
        if (rule.row_weight != rule.col_weight) per_drop = std::min(per_drop, rule.relaxation / 2);
        for (int side = 0; side < 4; ++side) flows[side] = per_drop * drops[side];
    }
    if (const double total = sum_of(flows); total > thickness[cell]) {
        for (double& flow : flows) flow *= thickness[cell] / total;
    }
    return flows;
}

}  // namespace

Flow flow(const kernels::FlowGround& ground, const kernels::FlowRule& rule, int steps) {
    const auto [surface, source, least_drops] = ground;
    const auto each_cell = [all = surface.window()](auto use) {
        for (int row = 0; row < all.rows; ++row) {
            for (int col = 0; col < all.cols; ++col) use(Cell{col, row});
        }
    };
    Grid<double> bed(surface.cols, surface.rows);
    Flow state{{surface.cols, surface.rows},
               {surface.cols, surface.rows},
               {surface.cols, surface.rows, 0}};
    each_cell([&](Cell cell) {
        state.peak[cell] = state.thickness[cell] = rule.volume_factor * source[cell];
        bed[cell] = surface[cell] - (rule.surface_includes_source ? state.thickness[cell] : 0);
    });

    Grid<Four> flows(surface.cols, surface.rows, {});
    for (int step = 1; step <= steps && !state.rest; ++step) {
        each_cell([&](Cell cell) {
            flows[cell] = {};
            if (state.thickness[cell] <= rule.adherence) return;
            flows[cell] = outflows(bed, state.thickness, cell, rule,
                                   least_drops ? least_drops[cell] : rule.least_drop);
        });
        bool moved = false;
        each_cell([&](Cell cell) {
            if (std::isnan(bed[cell])) return;
            double thickness = state.thickness[cell];
            for (int side = 0; side < 4; ++side) {
                const std::optional<Cell> next = neighbour(bed, cell, side);
                thickness += (next ? flows[*next][3 - side] : 0) - flows[cell][side];
                if (!next) state.lost += flows[cell][side];
                moved = moved || (!next && flows[cell][side] > 0);
            }
            thickness = std::max(thickness, 0.0);
            moved = moved || thickness != state.thickness[cell];
            state.thickness[cell] = thickness;
            if (thickness > rule.threshold && state.peak[cell] <= rule.threshold) {
                state.arrival[cell] = step;
            }
            state.peak[cell] = std::max(state.peak[cell], thickness);
        });
        if (!moved) state.rest = step;
    }
    return state;
}

}  // namespace terracast::reference
