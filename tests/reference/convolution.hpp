// Convolution cell by cell, in double precision, with no code of the kernels'.
#pragma once

#include <string_view>

#include "tests/reference/heights.hpp"

namespace terracast::reference {

/// One pass. `edge` and `holes` have the tool's names. It divides by the weights that it used if
/// `normalise` is set and they do not sum to 0.
Heights convolved(const Heights& cells, const Heights& matrix, std::string_view edge,
                  std::string_view holes, bool normalise);

}  // namespace terracast::reference
