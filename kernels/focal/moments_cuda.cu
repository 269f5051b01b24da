// The doubling of moments.hpp, with its sums in the same order.
#include "kernels/focal/cuda.hpp"

namespace terracast::kernels::focal_cuda {

namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

__device__ int own_index() { return static_cast<int>(blockIdx.x * threads + threadIdx.x); }

__device__ Cell cell_at(Window window, int index) {
    return {window.col + index % window.cols, window.row + index / window.cols};
}

__device__ int index_in(Window window, Cell cell) {
    return (cell.row - window.row) * window.cols + cell.col - window.col;
}

__device__ double mean_of(double sum, double count) { return sum / fmax(count, 1.0); }

/// The squared deviations of an entry's cells from `mean`.
__device__ double deviations(const Moments& table, int entry, double mean) {
    const double apart = table.means[entry] - mean;
    return table.squares[entry] + table.counts[entry] * apart * apart;
}

/// A window's totals, in registers.
struct Totals {
    double count = 0;
    double sum = 0;
    double low = endless;
    double high = -endless;
    double holes = 0;

    __device__ void add(const Moments& table, int entry) {
        if (table.counts != nullptr) count += table.counts[entry];
        if (table.sums != nullptr) sum += table.sums[entry];
        if (table.lows != nullptr) low = fmin(low, table.lows[entry]);
        if (table.highs != nullptr) high = fmax(high, table.highs[entry]);
        if (table.holes != nullptr) holes += table.holes[entry];
    }

    __device__ void store(const Moments& table, int entry) const {
        if (table.counts != nullptr) table.counts[entry] = count;
        if (table.sums != nullptr) table.sums[entry] = sum;
        if (table.lows != nullptr) table.lows[entry] = low;
        if (table.highs != nullptr) table.highs[entry] = high;
        if (table.holes != nullptr) table.holes[entry] = holes;
    }
};

}  // namespace

extern "C" __global__ void first_level(Task task, Moments table) {
    const int entry = own_index();
    if (entry >= table.cells.size()) return;
    const Cell cell = cell_at(table.cells, entry);
    const double value = task.cells[task.held.local(cell)];
    const Totals own = isnan(value) ? Totals{.holes = task.existing.contains(cell) ? 1.0 : 0.0}
                                    : Totals{1, value, value, value};
    own.store(table, entry);
    if (table.squares == nullptr) return;
    table.means[entry] = own.sum;
    table.squares[entry] = 0;
}

/// Entries that run past the end of their row are never used, so the table is one long row.
extern "C" __global__ void next_level(Moments table, Moments next, int length) {
    const int entry = own_index();
    if (entry >= table.cells.size()) return;
    const int other = entry + length < table.cells.size() ? entry + length : entry;
    Totals both;
    both.add(table, entry);
    both.add(table, other);
    both.store(next, entry);
    if (table.squares == nullptr) return;
    const double mean = next.means[entry] = mean_of(both.sum, both.count);
    next.squares[entry] = deviations(table, entry, mean) + deviations(table, other, mean);
}

/// Adds a level to the totals. If the table has squares it adds only those, to finished sums.
extern "C" __global__ void __launch_bounds__(threads)
    add_runs(Task task, Moments table, Moments totals, int length, int first_patch) {
    const Span pieces = task.patches[first_patch + blockIdx.x].pieces;
    for (int number = pieces.first; number < pieces.end; ++number) {
        const Piece piece = task.pieces[number];
        for (int index = static_cast<int>(threadIdx.x); index < piece.cells.size();
             index += threads) {
            const Cell cell = cell_at(piece.cells, index);
            const int own = index_in(totals.cells, cell);
            const auto for_each_entry = [&](auto take) {
                for (int each = piece.runs.first; each < piece.runs.end; ++each) {
                    const Window run = task.runs[each];
                    if ((run.cols & length) == 0) continue;
                    take(index_in(table.cells, {cell.col + run.col + (run.cols & (length - 1)),
                                                cell.row + run.row}));
                }
            };
            if (table.squares != nullptr) {
                const double mean = mean_of(totals.sums[own], totals.counts[own]);
                double squares = length > 1 ? totals.squares[own] : 0;
                for_each_entry([&](int entry) { squares += deviations(table, entry, mean); });
                totals.squares[own] = squares;
            } else {
                Totals sums;
                if (length > 1) sums.add(totals, own);
                for_each_entry([&](int entry) { sums.add(table, entry); });
                sums.store(totals, own);
            }
        }
    }
}

/// It also turns every result into nodata at holes, so it comes last.
extern "C" __global__ void finish_moments(Task task, Moments totals) {
    const int own = own_index();
    if (own >= totals.cells.size()) return;
    const Cell cell = cell_at(totals.cells, own);
    const FocalResults& results = task.results;
    Totals window;
    window.add(totals, own);
    const auto put = [&](Statistic which, double value) {
        if (!results.wants(which)) return;
        results.at(which, cell) = window.count > 0 || which == Statistic::count ? value : nodata;
    };
    put(Statistic::count, window.count);
    put(Statistic::sum, window.sum);
    put(Statistic::mean, mean_of(window.sum, window.count));
    put(Statistic::min, window.low);
    put(Statistic::max, window.high);
    put(Statistic::range, window.high - window.low);
    if (totals.squares != nullptr) put(Statistic::std, sqrt(totals.squares[own] / window.count));

    if (task.holes == Holes::fill) return;
    if (!isnan(task.cells[task.held.local(cell)]) && window.holes == 0) return;
#pragma unroll
    for (const GridView<double> grid : results.grids) {
        if (grid) grid[results.tile.local(cell)] = nodata;
    }
}

static_assert(CellsKernel::is_type_of<first_level> && CellsKernel::is_type_of<finish_moments>);
static_assert(LevelKernel::is_type_of<next_level> && RunsKernel::is_type_of<add_runs>);

}  // namespace terracast::kernels::focal_cuda
