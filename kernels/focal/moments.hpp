// Sums, extremes and deviations of windows, by doubling.
//
// At level k each entry of a table stands for the 2^k cells that start there, and two of them make
// an entry of the next level. A run takes one entry for each bit of its length. Unlike differences
// of prefix sums, that subtracts nothing, so a risk of 1e-15 keeps its digits beside one of 1e-3.
#pragma once

#include "kernels/focal/patch.hpp"

namespace terracast::kernels {

/// Fills those of mean, sum, count, min, max, range and std that are wanted.
void fill_moments(const FocalPatch& patch, const FocalResults& results);

/// Counts the holes in the window of each of the patch's cells, row by row.
std::vector<double> holes_in_windows(const FocalPatch& patch);

}  // namespace terracast::kernels
