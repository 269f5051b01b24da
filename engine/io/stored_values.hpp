// From the numbers that a band stores to metres, with NaN for nodata.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/io/raster.hpp"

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

    /// An extreme that is a usual marker for voids, or is no height on any planet.
    std::optional<float> undeclared_nodata(Extremes extremes) const;
};

}  // namespace terracast::io
