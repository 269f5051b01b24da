// The SIMD loops of the focal statistics. No result depends on the instruction set.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/focal/network.hpp"

namespace terracast::kernels {

enum class Fold : std::uint8_t { sum, min, max };

/// Folds `values[i + offset]` into `totals[i]` for each offset in turn, and each `i` below `count`.
/// `totals` may be `values` if no offset is negative.
void fold_offsets(Fold fold, const double* values, std::span<const int> offsets, double* totals,
                  int count);

/// Groups of cells, each with its number of cells, its mean, and its sum of squared deviations.
struct Groups {
    const double* counts;
    const double* means;
    const double* squares;
};

/// Like fold_offsets(), adding the squared deviations of each group's cells from `means[i]`
/// (Chan, Golub and LeVeque 1983). All terms are positive, so none cancels.
void add_deviations(Groups groups, std::span<const int> offsets, const double* means,
                    double* squares, int count);

bool has_nodata(const double* values, int count);

/// Copies values into single precision. Returns false if that changed any.
bool narrow(const double* values, float* to, int count);

/// The windows that sort_windows() takes at once.
inline constexpr int sorted_together = 32;

/// Sorts the windows of `count` neighbouring cells. Afterwards `sorted[rank * sorted_together + i]`
/// is a value of the window `values[i + offsets]`, and its last `missing[i]` ranks were nodata.
void sort_windows(const double* values, std::span<const int> offsets,
                  std::span<const Comparator> network, int count, double* sorted, double* missing);

/// Gives the medians of the windows of `count` neighbouring cells, or NaN where a window has
/// nodata. `values` must go on for `sorted_together` cells after the last window.
using MedianLoop = void (*)(const float* values, const int* offsets, int count, double* medians);

/// Returns a loop that keeps windows of that size in registers, or null. The sizes are those of
/// squares with a radius of up to 2 cells, and of circles up to 3.
MedianLoop median_loop_for(int size);

}  // namespace terracast::kernels
