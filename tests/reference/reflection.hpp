// Reflected light by brute force: rays all over the receiver's hemisphere, each followed in short
// steps until it goes under the bilinear ground. It knows no horizons, and no walls.
#pragma once

#include <functional>

#include "tests/reference/horizon.hpp"

namespace terracast::reference {

/// `exitance` gives the light that leaves a column and row. A ray that goes down and meets no
/// ground finds `open_exitance`.
double reflected_to(const Lookout& from, Plane receiver,
                    const std::function<double(int, int)>& exitance, double open_exitance);

}  // namespace terracast::reference
