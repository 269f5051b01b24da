#pragma once

#include "kernels/core/grid.hpp"

namespace terracast::slide {

struct WetCell {
    Cell cell;
    double peak = 0;  ///< Peak thickness in metres, above 0.
};

}  // namespace terracast::slide
