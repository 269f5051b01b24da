// Converts the numbers that a band stores to metres, with NaN for nodata.
#pragma once

#include <span>
#include <vector>

#include "engine/io/raster/raster.hpp"

namespace terracast::io {

/// The lowest and highest stored values. Tracked only where a value could be undeclared nodata.
struct Extremes {
    float lowest = 0;
    float highest = 0;

    void include(Extremes other);
};

struct StoredValues {
    std::vector<ValueRange> nodata;
    double metres_per_unit = 1;  ///< The band's scale times its height unit.
    double metres_at_zero = 0;

    /// Converts stored values to metres in place. Infinities become nodata too.
    Extremes to_metres(std::span<float> values) const;

    float in_metres(float stored) const {
        return static_cast<float>(stored * metres_per_unit + metres_at_zero);
    }
    float as_stored(float metres) const {
        return static_cast<float>((metres - metres_at_zero) / metres_per_unit);
    }
};

}  // namespace terracast::io
