#pragma once

#include <array>

#include "kernels/focal/focal.hpp"

namespace terracast::kernels {

/// A grid of the tile's size for each statistic that is wanted, and a null view for the others.
struct FocalResults {
    std::array<GridView<double>, static_cast<int>(Statistic::variety) + 1> grids;
    Window tile;
    double percentile = 50;

    template <class... Statistics>
    constexpr bool wants(Statistics... any) const {
        return (!!grids[static_cast<int>(any)] || ...);
    }
    constexpr bool wants_moments() const {
        using enum Statistic;
        return wants(mean, sum, count, min, max, range, Statistic::std);
    }
    constexpr bool wants_classes() const {
        return wants(Statistic::majority, Statistic::minority, Statistic::variety);
    }

    constexpr double& at(Statistic which, Cell cell) const {
        return grids[static_cast<int>(which)][tile.local(cell)];
    }
};

/// Where a percentile lies among sorted values: `share` of the way from `lower` to the next.
struct Quantile {
    constexpr Quantile(double percentile, int count) {
        const double position = percentile * std::max(count - 1, 0) / 100;
        lower = static_cast<int>(position);
        share = position - lower;
    }

    template <class Nth>
    constexpr double of(Nth nth) const {
        const double low = nth(lower);
        return share > 0 ? low + share * (nth(lower + 1) - low) : low;
    }

    int lower;
    double share;
};

}  // namespace terracast::kernels
