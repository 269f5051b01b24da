#include "kernels/focal/moments.hpp"

#include <limits>

#include "kernels/focal/vectors.hpp"

namespace terracast::kernels {

namespace {

using Values = std::vector<double>;

constexpr double endless = std::numeric_limits<double>::infinity();

/// For each level, calls `take(entry, offsets, cell, count)` for the rows of every region, and then
/// `next_level(length)` if another is needed. `entry` indexes `held`, and `cell` the patch.
template <class Take, class NextLevel>
void for_each_level(const FocalPatch& patch, Take take, NextLevel next_level) {
    std::vector<int> offsets;
    for (int length = 1;; length *= 2) {
        bool has_longer = false;
        for (const auto& [cells, window] : patch.regions) {
            offsets.clear();
            for (const Window run : window->runs) {
                has_longer = has_longer || run.cols >= 2 * length;
                if ((run.cols & length) == 0) continue;
                offsets.push_back(run.row * patch.held.cols + run.col + run.cols % length);
            }
            for (int row = cells.row; row < cells.end_row() && !offsets.empty(); ++row) {
                const Cell local = patch.cells.local(Cell{cells.col, row});
                take(patch.index_of({cells.col, row}), offsets,
                     local.row * patch.cells.cols + local.col, cells.cols);
            }
        }
        if (!has_longer) return;
        patch.progress.poll();
        next_level(length);
    }
}

/// Entries that run past the end of their row are never used, so the table is one long row.
void double_up(Fold fold, Values& table, int length) {
    fold_offsets(fold, table.data(), {&length, 1}, table.data(),
                 static_cast<int>(table.size()) - length);
}

Values folded_windows(const FocalPatch& patch, Fold fold, Values table, double start) {
    Values totals(patch.cells.size(), start);
    for_each_level(
        patch,
        [&](int entry, std::span<const int> offsets, int cell, int count) {
            fold_offsets(fold, &table[entry], offsets, &totals[cell], count);
        },
        [&](int length) { double_up(fold, table, length); });
    return totals;
}

Values with_nodata_as(const FocalPatch& patch, double neutral) {
    return patch.mapped([=](double value, Cell) { return std::isnan(value) ? neutral : value; });
}

Values ones_where_known(const FocalPatch& patch) {
    return patch.mapped([](double value, Cell) { return std::isnan(value) ? 0.0 : 1.0; });
}

bool holds_nodata(const FocalPatch& patch) {
    for (int row = patch.held.row; row < patch.held.end_row(); ++row) {
        if (has_nodata(&patch.at({patch.held.col, row}), patch.held.cols)) return true;
    }
    return false;
}

Values counts_of(const FocalPatch& patch) {
    if (holds_nodata(patch)) return folded_windows(patch, Fold::sum, ones_where_known(patch), 0);
    Values counts(patch.cells.size());
    const GridView<double> grid{counts.data(), patch.cells.cols, patch.cells.rows};
    for (const auto& [cells, window] : patch.regions) {
        const int size = window->size();
        for (int row = cells.row; row < cells.end_row(); ++row) {
            std::fill_n(&grid[patch.cells.local(Cell{cells.col, row})], cells.cols, size);
        }
    }
    return counts;
}

void divide(const Values& sums, const Values& counts, Values& means) {
    means.resize(sums.size());
    std::ranges::transform(sums, counts, means.begin(),
                           [](double sum, double count) { return sum / std::max(count, 1.0); });
}

Values squared_deviations(const FocalPatch& patch, const Values& window_means) {
    Values counts = ones_where_known(patch);
    Values sums = with_nodata_as(patch, 0);
    Values means = sums;
    Values squares(sums.size());
    Values totals(patch.cells.size());
    Values next_counts;
    Values next_means;
    Values next_squares;
    const auto groups_at = [&](int entry) {
        return Groups{&counts[entry], &means[entry], &squares[entry]};
    };
    for_each_level(
        patch,
        [&](int entry, std::span<const int> offsets, int cell, int count) {
            add_deviations(groups_at(entry), offsets, &window_means[cell], &totals[cell], count);
        },
        [&](int length) {
            next_counts = counts;
            double_up(Fold::sum, next_counts, length);
            double_up(Fold::sum, sums, length);
            divide(sums, next_counts, next_means);
            next_squares.assign(sums.size(), 0);
            add_deviations(groups_at(0), std::array{0, length}, next_means.data(),
                           next_squares.data(), static_cast<int>(sums.size()) - length);
            counts.swap(next_counts);
            means.swap(next_means);
            squares.swap(next_squares);
        });
    return totals;
}

}  // namespace

void fill_moments(const FocalPatch& patch, const FocalResults& results) {
    using enum Statistic;
    if (!results.wants_moments()) return;

    const Values counts = counts_of(patch);
    const auto fill = [&](Statistic which, const auto& value_at) {
        if (!results.wants(which)) return;
        const double of_none = which == count ? 0 : nodata;
        const Window cells = patch.cells;
        for (int row = 0; row < cells.rows; ++row) {
            double* const to = &results.at(which, {cells.col, cells.row + row});
            for (int col = 0, cell = row * cells.cols; col < cells.cols; ++col, ++cell) {
                const double value = value_at(cell);
                to[col] = counts[cell] > 0 ? value : of_none;
            }
        }
    };
    const auto folded_if = [&](bool is_wanted, Fold fold, double neutral) {
        return is_wanted ? folded_windows(patch, fold, with_nodata_as(patch, neutral), neutral)
                         : Values();
    };
    const Values sums = folded_if(results.wants(mean, sum, Statistic::std), Fold::sum, 0);
    const Values lows = folded_if(results.wants(min, range), Fold::min, endless);
    const Values highs = folded_if(results.wants(max, range), Fold::max, -endless);
    Values means;
    if (results.wants(mean, Statistic::std)) divide(sums, counts, means);
    const Values squares =
        results.wants(Statistic::std) ? squared_deviations(patch, means) : Values();

    fill(count, [&](int cell) { return counts[cell]; });
    fill(sum, [&](int cell) { return sums[cell]; });
    fill(mean, [&](int cell) { return means[cell]; });
    fill(min, [&](int cell) { return lows[cell]; });
    fill(max, [&](int cell) { return highs[cell]; });
    fill(range, [&](int cell) { return highs[cell] - lows[cell]; });
    fill(Statistic::std, [&](int cell) { return std::sqrt(squares[cell] / counts[cell]); });
}

std::vector<double> holes_in_windows(const FocalPatch& patch) {
    const auto is_hole = [&](double value, Cell cell) {
        return std::isnan(value) && patch.input.existing.contains(cell) ? 1.0 : 0.0;
    };
    return folded_windows(patch, Fold::sum, patch.mapped(is_hole), 0);
}

}  // namespace terracast::kernels
