#include "engine/io/raster/read/stored_values.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::io {

namespace {

constexpr float largest = std::numeric_limits<float>::max();

/// Converts to float. -3.4e38 is written with any number of digits, and means the lowest float.
float as_float(double value) {
    if (std::abs(value) > 3.39e38) return value < 0 ? -largest : largest;
    return static_cast<float>(value);
}

void blank_out(std::span<float> values, ValueRange range) {
    const float low = std::min(as_float(range.low), 3.39e38F);
    const float high = std::max(as_float(range.high), -3.39e38F);
    for (float& value : values) {
        value = std::max(low, std::min(value, high)) == value ? nodata : value;
    }
}

/// True if any value could be undeclared nodata. This pass vectorises, and spares ordinary rows the
/// search for extremes.
bool any_unusual(std::span<const float> values) {
    int count = 0;
    for (const float value : values) {
        count += static_cast<int>(value <= -999) + static_cast<int>(value >= 9999);
    }
    return count > 0;
}

}  // namespace

void Extremes::include(Extremes other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
}

Extremes StoredValues::to_metres(std::span<float> values) const {
    for (const ValueRange range : nodata) blank_out(values, range);

    Extremes extremes;
    if (any_unusual(values)) {
        for (float& value : values) {
            if (std::isinf(value)) value = terracast::nodata;
            extremes.include({value, value});
        }
    }
    if (metres_per_unit != 1 || metres_at_zero != 0) {
        for (float& value : values) value = in_metres(value);
    }
    return extremes;
}

}  // namespace terracast::io
