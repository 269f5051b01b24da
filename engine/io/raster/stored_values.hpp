// From the numbers that a band stores to metres, with NaN for nodata.
#pragma once

#include <span>
#include <vector>

#include "engine/io/raster/raster.hpp"

namespace terracast::io {

/// The lowest and highest stored values, wherever they could be a marker for voids.
struct Extremes {
    float lowest = 0;
    float highest = 0;

    void include(Extremes other);
};

struct StoredValues {
    std::vector<ValueRange> nodata;
    double metres_per_unit = 1;  ///< The band's scale times its height unit.
    double metres_at_zero = 0;

    /// Converts in place. Infinities are nodata too.
    Extremes to_metres(std::span<float> values) const;

    float in_metres(float stored) const {
        return static_cast<float>(stored * metres_per_unit + metres_at_zero);
    }
    float as_stored(float metres) const {
        return static_cast<float>((metres - metres_at_zero) / metres_per_unit);
    }
};

}  // namespace terracast::io
