// Percentiles and classes of windows. A thread block sorts its patch, which makes each distinct
// value a class. Then each warp slides a histogram of the classes along a row: its lanes share the
// cells that enter and leave, and search the histogram together.
#include <cub/warp/warp_scan.cuh>

#include "kernels/core/parallel.cuh"
#include "kernels/focal/cuda.hpp"

namespace terracast::kernels::focal_cuda {

namespace {

using parallel::whole_warp;

constexpr double endless = std::numeric_limits<double>::infinity();

__device__ int thread() { return static_cast<int>(threadIdx.x); }
__device__ int lane() { return thread() % warp_size; }

/// A bitonic sort by the whole block. Every exchange is ascending, so the count may be any.
__device__ void sort(double* values, int count) {
    for (int size = 2; size < 2 * count; size *= 2) {
        for (int gap = size / 2; gap > 0; gap /= 2) {
            for (int pair = thread(); pair < count; pair += threads) {
                const int low = 2 * pair - (pair & (gap - 1));
                if (low >= count) break;
                const int high = 2 * gap == size ? low ^ (size - 1) : low + gap;
                if (high >= count) continue;
                const double a = values[low];
                const double b = values[high];
                if (b >= a) continue;
                values[low] = b;
                values[high] = a;
            }
            __syncthreads();
        }
    }
}

/// Moves the distinct finite values of a sorted list to its start, and returns their number.
__device__ int keep_distinct(double* values, int count) {
    int kept = 0;
    for (int first = 0; first < count; first += threads) {
        const int index = first + thread();
        const double value = index < count ? values[index] : endless;
        const bool is_last = value < (index + 1 < count ? values[index + 1] : endless);
        __syncthreads();
        const parallel::Prefix prefix = parallel::block_exclusive_scan<threads>(is_last ? 1 : 0);
        if (is_last) values[kept + prefix.before] = value;
        kept += prefix.total;
        __syncthreads();
    }
    return kept;
}

/// Fills `values` with the patch's classes in order, and `classes` with each cell's, or -1 for
/// nodata. Returns their number.
__device__ int classify(const Task& task, Window held, double* values, int* classes) {
    const int count = held.cols * held.rows;
    const auto value_at = [&](int index) {
        return task.cells[task.held.local(
            Cell{held.col + index % held.cols, held.row + index / held.cols})];
    };
    for (int index = thread(); index < count; index += threads) {
        values[index] = fmin(value_at(index), endless);
    }
    __syncthreads();
    sort(values, count);
    const int distinct = keep_distinct(values, count);
    for (int index = thread(); index < count; index += threads) {
        const double value = value_at(index);
        int first = 0;
        for (int end = distinct; end - first > 1;) {
            const int middle = (first + end) / 2;
            (values[middle] <= value ? first : end) = middle;
        }
        classes[index] = isnan(value) ? -1 : first;
    }
    __syncthreads();
    return distinct;
}

/// Returns the entry of `counts` that holds the nth item, and makes `n` count within it. The whole
/// warp must call it.
__device__ int locate(const int* counts, int size, int& n) {
    using Scan = cub::WarpScan<int>;
    Scan::TempStorage unused;  // A whole warp scans by shuffles alone.
    int first = 0;
    while (size > 1) {
        const int each = divide_up(size, warp_size);
        int own = 0;
        for (int index = lane() * each; index < min((lane() + 1) * each, size); ++index) {
            own += __ldcg(counts + first + index);
        }
        int before = 0;
        Scan(unused).ExclusiveSum(own, before);
        const int holder = __ffs(static_cast<int>(__ballot_sync(whole_warp, before + own > n))) - 1;
        n -= __shfl_sync(whole_warp, before, holder);
        first += holder * each;
        size = min(each, size - holder * each);
    }
    return first;
}

__device__ ClassGroup merged(ClassGroup a, ClassGroup b) {
    return {std::max(a.most, b.most), std::max(a.fewest, b.fewest), a.variety + b.variety};
}

/// The classes in one warp's window. The whole warp must make each call.
class Histogram {
public:
    __device__ Histogram(const OrderScratch& scratch, int classes, bool with_groups)
        : groups_(divide_up(classes, warp_size)) {
        const std::ptrdiff_t warp = blockIdx.x * warps + thread() / warp_size;
        counts_ = scratch.counts + warp * scratch.cells();
        group_counts_ = scratch.group_counts + warp * scratch.groups;
        class_groups_ = with_groups ? scratch.class_groups + warp * scratch.groups : nullptr;
    }

    /// `changes(take)` calls `take(class, 1 or -1)` for this lane's share of the cells.
    template <class Changes>
    __device__ void update(Changes changes) {
        __syncwarp();
        changes([&](int member, int by) {
            if (member < 0) return;
            atomicAdd(counts_ + member, by);
            atomicAdd(group_counts_ + member / warp_size, by);
            own_size_ += by;
        });
        __syncwarp();
        if (class_groups_ == nullptr) return;
        changes([&](int member, int /*by*/) {
            if (member >= 0) summarise(member / warp_size);
        });
        __syncwarp();
    }

    __device__ int size() const { return parallel::warp_reduce(own_size_, lane()); }

    /// Returns the class of the cell that has `n` lower ones.
    __device__ int nth(int n) const {
        const int first = locate(group_counts_, groups_, n) * warp_size;
        return first + locate(counts_ + first, warp_size, n);
    }

    __device__ ClassGroup all_classes() const {
        ClassGroup all;
        for (int group = lane(); group < groups_; group += warp_size) {
            all = merged(all, class_groups_[group]);
        }
        for (int gap = warp_size / 2; gap > 0; gap /= 2) {
            all = merged(all, {__shfl_xor_sync(whole_warp, all.most, gap),
                               __shfl_xor_sync(whole_warp, all.fewest, gap),
                               __shfl_xor_sync(whole_warp, all.variety, gap)});
        }
        return all;
    }

private:
    /// Lanes that share a group write the same bits.
    __device__ void summarise(int group) const {
        ClassGroup found;
        const auto take = [&](unsigned member, unsigned count) {
            if (count == 0) return;
            found = merged(found, {std::uint64_t{count} << 32 | ~member,
                                   std::uint64_t{0U - count} << 32 | ~member, 1});
        };
#pragma unroll
        for (int member = group * warp_size; member < (group + 1) * warp_size; member += 4) {
            const uint4 four = __ldcg(reinterpret_cast<const uint4*>(counts_ + member));
            take(member, four.x);
            take(member + 1, four.y);
            take(member + 2, four.z);
            take(member + 3, four.w);
        }
        class_groups_[group] = found;
    }

    int groups_;
    int* counts_;
    int* group_counts_;
    ClassGroup* class_groups_;
    int own_size_ = 0;  ///< What this lane has added, less what it has removed.
};

__device__ void put_statistics(const FocalResults& results, Cell cell, const Histogram& histogram,
                               const double* values) {
    const int size = histogram.size();
    const auto put = [&](Statistic which, auto value_of) {
        if (!results.wants(which)) return;
        const double value = size > 0 ? value_of() : nodata;
        if (lane() == 0) results.at(which, cell) = value;
    };
    const auto nth = [&](int n) { return values[histogram.nth(n)]; };
    put(Statistic::median, [&] { return Quantile(50, size).of(nth); });
    put(Statistic::percentile, [&] { return Quantile(results.percentile, size).of(nth); });
    if (!results.wants_classes()) return;
    const ClassGroup all = histogram.all_classes();
    put(Statistic::majority, [&] { return values[~static_cast<unsigned>(all.most)]; });
    put(Statistic::minority, [&] { return values[~static_cast<unsigned>(all.fewest)]; });
    put(Statistic::variety, [&] { return static_cast<double>(all.variety); });
}

}  // namespace

extern "C" __global__ void __launch_bounds__(threads, 4)
    order_statistics(Task task, OrderScratch scratch, int first_patch) {
    const Patch patch = task.patches[first_patch + blockIdx.x];
    double* const values = scratch.values + std::ptrdiff_t{blockIdx.x} * scratch.cells();
    int* const classes = scratch.classes + std::ptrdiff_t{blockIdx.x} * scratch.cells();
    Histogram histogram(scratch, classify(task, patch.held, values, classes),
                        task.results.wants_classes());
    const auto class_at = [&](Cell cell, Window run, int along) {
        const Cell local = patch.held.local(Cell{cell.col + run.col + along, cell.row + run.row});
        return classes[local.row * patch.held.cols + local.col];
    };

    for (int number = patch.pieces.first; number < patch.pieces.end; ++number) {
        const Piece piece = task.pieces[number];
        const auto change_window = [&](Cell cell, int by) {
            histogram.update([&](auto take) {
                for (int each = piece.runs.first; each < piece.runs.end; ++each) {
                    const Window run = task.runs[each];
                    for (int along = lane(); along < run.cols; along += warp_size) {
                        take(class_at(cell, run, along), by);
                    }
                }
            });
        };
        const auto move_from = [&](Cell cell) {
            histogram.update([&](auto take) {
                for (int end = lane(); end < 2 * piece.runs.size(); end += warp_size) {
                    const Window run = task.runs[piece.runs.first + end / 2];
                    take(class_at(cell, run, end % 2 * run.cols), end % 2 * 2 - 1);
                }
            });
        };
        for (int row = piece.cells.row; row < piece.cells.end_row(); ++row) {
            if ((row & (warps - 1)) != thread() / warp_size) continue;
            Cell cell{piece.cells.col, row};
            change_window(cell, 1);
            for (;; ++cell.col) {
                put_statistics(task.results, cell, histogram, values);
                if (cell.col + 1 == piece.cells.end_col()) break;
                move_from(cell);
            }
            change_window(cell, -1);
        }
    }
}
static_assert(OrderKernel::is_type_of<order_statistics>);

}  // namespace terracast::kernels::focal_cuda
