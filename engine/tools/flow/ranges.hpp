// The ranges that the settings of many runs are drawn from. Each is empty, or holds its lowest and
// highest value.
#pragma once

#include <array>

#include "engine/catalogue/parameter.hpp"

namespace terracast::slide {

/// For each of three ranges, how far along it a run lies, from 0 to 1.
using Shares = std::array<double, 3>;
using Ranges = std::array<std::vector<double>, 3>;

Binding bind_range(std::vector<double>& ends, Range allowed);

/// The parameters that every ensemble has besides its ranges.
Parameters ensemble_parameters(int& members, int& seed, std::vector<double>& percentiles,
                               RasterOutput& output, RasterOutput& thickness);

/// True if the range spans more than one value.
bool varies(const std::vector<double>& range);

double within(const std::vector<double>& range, double share, double otherwise);

/// Draws a member's shares. They depend only on the seed and the member, so adding members changes
/// no earlier one.
Shares random_shares(int seed, int member);

/// Returns every combination of evenly spaced samples from the ranges that vary.
std::vector<Shares> even_shares(const Ranges& ranges, int samples);

/// Warns if the best `value` is at an end of the range called `key`.
void warn_of_end(std::string_view key, const std::vector<double>& range, double value,
                 const Warn& warn);

}  // namespace terracast::slide
