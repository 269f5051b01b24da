#include "kernels/focal/order.hpp"

#include <numeric>

#include "kernels/focal/histograms.hpp"
#include "kernels/focal/vectors.hpp"

namespace terracast::kernels {

namespace {

constexpr int most_in_a_network = 100;

std::vector<std::pair<Statistic, double>> percentiles_in(const FocalResults& results) {
    std::vector<std::pair<Statistic, double>> wanted{{Statistic::median, 50},
                                                     {Statistic::percentile, results.percentile}};
    std::erase_if(wanted, [&](const auto& each) { return !results.wants(each.first); });
    return wanted;
}

struct Classes {
    double majority = nodata;
    double minority = nodata;
    int variety = 0;

    void put(const FocalResults& results, Cell cell) const {
        for (const auto& [which, value] :
             {std::pair(Statistic::majority, majority), std::pair(Statistic::minority, minority),
              std::pair<Statistic, double>(Statistic::variety, variety)}) {
            if (results.wants(which)) results.at(which, cell) = variety > 0 ? value : nodata;
        }
    }
};

template <class Nth>
Classes classes_among(int count, Nth nth) {
    Classes classes;
    int most = 0;
    int fewest = count + 1;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && nth(end) == nth(first)) ++end;
        ++classes.variety;
        if (end - first > most) {
            std::tie(most, classes.majority) = std::pair(end - first, nth(first));
        }
        if (end - first < fewest) {
            std::tie(fewest, classes.minority) = std::pair(end - first, nth(first));
        }
    }
    return classes;
}

std::vector<int> offsets_of(const FocalWindow& window, int stride) {
    std::vector<int> offsets;
    for (const Window run : window.runs) {
        for (int col = run.col; col < run.end_col(); ++col) {
            offsets.push_back(run.row * stride + col);
        }
    }
    return offsets;
}

/// Returns the cells of `held` in single precision, or none if that would change any.
std::vector<float> as_floats(const FocalPatch& patch) {
    std::vector<float> values(patch.held.size() + sorted_together);
    for (int row = patch.held.row; row < patch.held.end_row(); ++row) {
        const Cell first{patch.held.col, row};
        if (!narrow(&patch.at(first), &values[patch.index_of(first)], patch.held.cols)) return {};
    }
    return values;
}

/// Fills the medians of the windows without nodata, and gives the others NaN. Returns false if
/// there is no quick loop for the window.
bool fill_whole_medians(const FocalPatch& patch, const FocalRegion& region,
                        std::span<const float> values, const FocalResults& results) {
    const MedianLoop loop = median_loop_for(region.window->size());
    if (loop == nullptr || values.empty()) return false;
    const std::vector<int> offsets = offsets_of(*region.window, patch.held.cols);
    for (int row = region.cells.row; row < region.cells.end_row(); ++row) {
        const Cell first{region.cells.col, row};
        loop(&values[patch.index_of(first)], offsets.data(), region.cells.cols,
             &results.at(Statistic::median, first));
    }
    return true;
}

/// With `only_gaps`, it passes over the strips that have all their medians.
void sort_each_window(const FocalPatch& patch, const FocalRegion& region, bool only_gaps,
                      const FocalResults& results) {
    const std::vector<int> offsets = offsets_of(*region.window, patch.input.cells.cols);
    const auto size = static_cast<int>(offsets.size());
    const std::vector<Comparator> network = sorting_network(size);
    const auto percentiles = percentiles_in(results);
    const bool with_classes = results.wants_classes();
    alignas(64) std::array<double, most_in_a_network * sorted_together> sorted;  // NOLINT(*-init)
    std::array<double, sorted_together> missing{};

    const Tiling strips{region.cells, sorted_together, 1};
    for (int index = 0; index < strips.size(); ++index) {
        const Window strip = strips[index];
        if (only_gaps &&
            !has_nodata(&results.at(Statistic::median, {strip.col, strip.row}), strip.cols)) {
            continue;
        }
        sort_windows(&patch.at({strip.col, strip.row}), offsets, network, strip.cols, sorted.data(),
                     missing.data());
        const auto count_in = [&](int lane) { return size - static_cast<int>(missing[lane]); };
        const auto nth_in = [&](int lane) {
            return [&sorted, lane](int rank) { return sorted[rank * sorted_together + lane]; };
        };
        for (const auto& [which, percentile] : percentiles) {
            double* const to = &results.at(which, {strip.col, strip.row});
            const Quantile of_all(percentile, size);
            for (int lane = 0; lane < strip.cols; ++lane) {
                const int count = count_in(lane);
                const Quantile quantile = count == size ? of_all : Quantile(percentile, count);
                to[lane] = count > 0 ? quantile.of(nth_in(lane)) : nodata;
            }
        }
        for (int lane = 0; with_classes && lane < strip.cols; ++lane) {
            classes_among(count_in(lane), nth_in(lane)).put(results, {strip.col + lane, strip.row});
        }
    }
}

/// A patch's values in ascending order, and each cell's place among them, or -1 for nodata.
struct Ranking {
    std::vector<double> values;
    std::vector<int> ranks;
};

Ranking ranking_of(const FocalPatch& patch) {
    std::vector<std::pair<double, int>> cells;
    cells.reserve(patch.held.size());
    for (int index = 0;
         const double value : patch.mapped([](double value, Cell) { return value; })) {
        if (!std::isnan(value)) cells.emplace_back(value, index);
        ++index;
    }
    std::ranges::sort(cells, {}, &std::pair<double, int>::first);
    Ranking ranking{{}, std::vector<int>(patch.held.size(), -1)};
    ranking.values.reserve(cells.size());
    for (const auto& [value, index] : cells) {
        ranking.ranks[index] = static_cast<int>(ranking.values.size());
        ranking.values.push_back(value);
    }
    return ranking;
}

/// Gives equal values one rank.
void merge_ties(Ranking& ranking) {
    std::vector<int> merged(ranking.values.size());
    for (std::size_t rank = 1; rank < merged.size(); ++rank) {
        merged[rank] = merged[rank - 1] + (ranking.values[rank] > ranking.values[rank - 1] ? 1 : 0);
    }
    for (int& rank : ranking.ranks) rank = rank < 0 ? rank : merged[rank];
    ranking.values.erase(std::ranges::unique(ranking.values).begin(), ranking.values.end());
}

/// Moves a window along each row of a region. Calls `update(rank, 1 or -1)` for the cells that
/// enter and leave it, and `use(cell)` at each place.
template <class Update, class Use>
void slide(const FocalPatch& patch, const FocalRegion& region, const Ranking& ranking,
           Update update, Use use) {
    std::vector<std::pair<int, int>> runs;  // The offsets of each run's first cell and of its end.
    for (const Window run : region.window->runs) {
        const int first = run.row * patch.held.cols + run.col;
        runs.emplace_back(first, first + run.cols);
    }
    const auto change = [&](int rank, int by) {
        if (rank >= 0) update(rank, by);
    };
    const auto change_all = [&](const int* ranks, int by) {
        for (const auto& [first, end] : runs) {
            for (int offset = first; offset < end; ++offset) change(ranks[offset], by);
        }
    };
    const Window cells = region.cells;
    for (int row = cells.row; row < cells.end_row(); ++row) {
        const int* ranks = &ranking.ranks[patch.index_of({cells.col, row})];
        change_all(ranks, 1);
        use(Cell{cells.col, row});
        for (int col = cells.col + 1; col < cells.end_col(); ++col, ++ranks) {
            for (const auto& [first, end] : runs) {
                change(ranks[first], -1);
                change(ranks[end], 1);
            }
            use(Cell{col, row});
        }
        change_all(ranks, -1);
        patch.progress.poll();
    }
}

void slide_percentile(const FocalPatch& patch, std::span<const FocalRegion> regions,
                      const Ranking& ranking, Statistic which, double percentile,
                      const FocalResults& results) {
    RankSet held(ranking.values.size());
    const auto nth = [&](int n) { return ranking.values[held.nth(n)]; };
    for (const FocalRegion& region : regions) {
        slide(
            patch, region, ranking, [&](int rank, int by) { held.update(rank, by); },
            [&](Cell cell) {
                results.at(which, cell) =
                    held.size() > 0 ? Quantile(percentile, held.size()).of(nth) : nodata;
            });
    }
}

void slide_classes(const FocalPatch& patch, std::span<const FocalRegion> regions,
                   const Ranking& classes, const FocalResults& results) {
    const bool with_most = results.wants(Statistic::majority);
    const bool with_fewest = results.wants(Statistic::minority);
    std::vector<std::uint32_t> counts(classes.values.size());
    Tournament most(with_most ? counts.size() : 1);
    Tournament fewest(with_fewest ? counts.size() : 1);
    int variety = 0;
    const auto update = [&](int rank, int by) {
        const std::uint32_t before = std::exchange(counts[rank], counts[rank] + by);
        variety += (before == 0 ? 1 : 0) - (counts[rank] == 0 ? 1 : 0);
        if (with_most) most.set(rank, counts[rank]);
        if (with_fewest) fewest.set(rank, 0U - counts[rank]);
    };
    const auto use = [&](Cell cell) {
        Classes found{.variety = variety};
        if (variety > 0 && with_most) found.majority = classes.values[most.winner()];
        if (variety > 0 && with_fewest) found.minority = classes.values[fewest.winner()];
        found.put(results, cell);
    };
    for (const FocalRegion& region : regions) slide(patch, region, classes, update, use);
}

}  // namespace

void fill_order_statistics(const FocalPatch& patch, const FocalResults& results) {
    const auto percentiles = percentiles_in(results);
    if (percentiles.empty() && !results.wants_classes()) return;
    const bool only_median =
        percentiles.size() == 1 && results.wants(Statistic::median) && !results.wants_classes();
    const std::vector<float> floats = only_median ? as_floats(patch) : std::vector<float>();
    std::vector<FocalRegion> large;
    for (const FocalRegion& region : patch.regions) {
        if (region.window->size() <= most_in_a_network) {
            const bool only_gaps = fill_whole_medians(patch, region, floats, results);
            sort_each_window(patch, region, only_gaps, results);
        } else {
            large.push_back(region);
        }
    }
    if (large.empty()) return;
    Ranking ranking = ranking_of(patch);
    for (const auto& [which, percentile] : percentiles) {
        slide_percentile(patch, large, ranking, which, percentile, results);
    }
    if (!results.wants_classes()) return;
    merge_ties(ranking);
    slide_classes(patch, large, ranking, results);
}

}  // namespace terracast::kernels
