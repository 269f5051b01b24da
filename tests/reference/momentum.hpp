// A flow with momentum on a whole grid between walls, in double precision, with no tiles and no
// code of the kernels'.
#pragma once

#include "tests/reference/heights.hpp"

namespace terracast::reference {

struct Avalanche {
    Heights bed;                ///< It has no nodata, no kink and no slope over 3.
    std::vector<double> depth;  ///< Vertical
    double width = 1;
    double height = 1;
    double mu = 0;
    double xi = INFINITY;
    double manning = 0;
    bool is_steep = true;
    double entrainment_rate = 0;
    double cover = 0;
    bool is_granular = false;
};

/// Returns the vertical depths after so many seconds.
std::vector<double> depths_after(const Avalanche& avalanche, double seconds);

}  // namespace terracast::reference
