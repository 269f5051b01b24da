// The statistics that need a window's values in order.
//
// A small window goes through a sorting network, many cells at a time. For a large one the patch is
// sorted once, and a histogram of ranks slides along each row (after Huang, Yang and Tang 1979).
#pragma once

#include "kernels/focal/patch.hpp"

namespace terracast::kernels {

/// Fills those of median, percentile, majority, minority and variety that are wanted.
void fill_order_statistics(const FocalPatch& patch, const FocalResults& results);

}  // namespace terracast::kernels
