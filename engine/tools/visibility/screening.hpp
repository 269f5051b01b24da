// Woods and buildings that block sight lines while observers and targets stand on the ground.
#pragma once

#include <cstdint>

#include "engine/errors.hpp"
#include "engine/tools/visibility/options.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::visibility {

/// Cell counts that show whether the screening seems to have the wrong ScreeningHeights, or
/// misses the DEM.
struct ScreeningCheck {
    std::int64_t known = 0;  ///< Cells where both the ground and the screening have a value.
    std::int64_t implausible = 0;
    std::int64_t low = 0;  ///< Cells whose screening is as low as grass, or a survey's noise.

    void include(ScreeningCheck other) {
        *this = {known + other.known, implausible + other.implausible, low + other.low};
    }
    void report(ScreeningHeights kind, const Warn& warn) const;
    void report_low(double target_height, const Warn& warn) const;
};

/// Turns `screening` into the surface that blocks: itself, or the ground where that is higher or
/// the screening is nodata.
ScreeningCheck stand_on_ground(GridView<float> screening, GridView<const float> ground,
                               ScreeningHeights kind);

}  // namespace terracast::visibility
