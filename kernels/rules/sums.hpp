// The order in which a rule's totals are summed, which gives the same bits on every back end.
//
// A row of a patch has `sum_lanes` sums side by side, and the first takes the cells that are left
// over. They are added up, then a patch's rows layer by layer, then the patches of a row of
// patches, and then those rows.
#pragma once

#include "kernels/core/span.hpp"
#include "kernels/rules/bindings.hpp"

namespace terracast::kernels::rules {

inline constexpr int sum_lanes = 8;

/// Nodata is the one value that is unequal to itself.
constexpr double known(double value) {
    return value == value ? value : 0;
}  // NOLINT(misc-redundant-expression)

/// For the CUDA kernels, which sum planes that the totals' program has filled.
struct SumTask {
    PlaneShape shape;
    int totals = 0;
    const double* planes = nullptr;  ///< One after another.
    Span patches{};
    const double* changes = nullptr;  ///< A patch is summed again if this has `time` for it.
    double time = 0;
    double* by_patch = nullptr;
    double* by_row = nullptr;
};

}  // namespace terracast::kernels::rules
