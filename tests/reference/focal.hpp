// The statistics of one window's values, with no code of the kernels'.
#pragma once

#include <vector>

namespace terracast::reference {

/// Returns mean, sum, count, min, max, range, std, median, percentile, majority, minority and
/// variety. There must be a value, and none is nodata.
std::vector<double> statistics_of(std::vector<double> values, double percentile);

}  // namespace terracast::reference
