// What a moving window does at a raster's edge and at nodata.
#pragma once

#include <algorithm>
#include <cstdint>

namespace terracast {

/// What lies beyond the edge of the row a b c.
enum class Edge : std::uint8_t {
    shrink,   ///< Nothing: the window ends there.
    nearest,  ///< a a | a b c | c c
    mirror,   ///< c b | a b c | b a
    wrap,     ///< b c | a b c | a b
};

/// Returns the index that stands in for `index` on an axis of `count` cells, or -1 for none.
constexpr int stand_in(int index, int count, Edge edge) {
    if (index >= 0 && index < count) return index;
    if (edge == Edge::shrink) return -1;
    if (edge == Edge::nearest || count == 1) return std::clamp(index, 0, count - 1);
    const int period = edge == Edge::wrap ? count : 2 * (count - 1);
    const int phase = (index % period + period) % period;
    return phase < count ? phase : period - phase;
}

enum class Holes : std::uint8_t {
    ignore,  ///< Nodata cells are left out of the window, and stay nodata.
    fill,    ///< They are left out, and get a value if the window has any.
    spread,  ///< One in the window makes the result nodata.
};

}  // namespace terracast
