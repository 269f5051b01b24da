// Sums up the reports of a tile's cells: first down each column, and then across. Both back ends
// add in that order.
#pragma once

#include "kernels/stencil/model.hpp"

namespace terracast::kernels::stencil {

struct TileReport {
    Totals totals;
    unsigned wakes = 0;  ///< A bit for each tile of TileOfRun::neighbour()
};

template <class Model>
struct Columns {
    using Real = Model::Real;
    static constexpr int sums = Model::sum_units.size();

    enum Line : std::uint8_t { greatest_rate, active_above, active, active_below, first_total };
    static constexpr int lines = first_total + sums;

    static constexpr Real cell_of(const Real* work, int report, int col, int row) {
        return work[(Model::planes.report + report) * patch_stride + in_patch(0) +
                    row * patch_side + col];
    }

    /// Fills one value from a patch's working planes.
    constexpr void fill(const Real* work, int line, int col) {
        const int report = line >= first_total ? first_sum + line - first_total
                                               : (line == greatest_rate ? rate : activity);
        const int first = line == active_below ? side - halo : 0;
        const int end = line == active_above ? halo : side;
        Real value = 0;
        for (int row = first; row < end; ++row) {
            const Real next = cell_of(work, report, col, row);
            value = line == greatest_rate ? std::max(value, next) : value + next;
        }
        values[line][col] = value;
    }

    constexpr Real total(int line, int first = 0, int end = side) const {
        Real sum = 0;
        for (int col = first; col < end; ++col) sum += values[line][col];
        return sum;
    }

    constexpr bool wakes(int neighbour) const {
        return total(active_above + neighbour / 3, neighbour % 3 == 2 ? side - halo : 0,
                     neighbour % 3 == 0 ? halo : side) > 0;
    }

    constexpr Totals totals(const Real* work, Cell tile) const {
        Totals found{.active_tiles = total(active) > 0 ? 1 : 0};
        for (const Real each : values[greatest_rate]) {
            found.rate = std::max(found.rate, static_cast<float>(each));
        }
        if (found.rate == infinity) return {.fault = faulty_cell(work, tile)};
        constexpr auto units = Model::sum_units;
        for (int sum = 0; sum < sums; ++sum) {
            const Real scaled = total(first_total + sum) * units[sum];
            found.sums[sum] = static_cast<std::int64_t>(scaled + (scaled < 0 ? -0.5 : 0.5));
        }
        return found;
    }

    static constexpr std::int64_t faulty_cell(const Real* work, Cell tile) {
        int cell = 0;
        while (static_cast<float>(cell_of(work, rate, cell % side, cell / side)) < infinity) ++cell;
        return 1 + (std::int64_t{tile.row} * side + cell / side) * max_grid_side +
               std::int64_t{tile.col} * side + cell % side;
    }

    std::array<std::array<Real, side>, lines> values;
};

}  // namespace terracast::kernels::stencil
