// What a moving window does at a raster's edge and at nodata.
#pragma once

#include <cstdint>

namespace terracast {

/// What lies beyond the edge of the row a b c.
enum class Edge : std::uint8_t {
    shrink,   ///< Nothing: the window ends there.
    nearest,  ///< a a | a b c | c c
    mirror,   ///< c b | a b c | b a
    wrap,     ///< b c | a b c | a b
};

enum class Holes : std::uint8_t {
    ignore,  ///< Nodata cells are left out of the window, and stay nodata.
    fill,    ///< They are left out, and get a value if the window has any.
    spread,  ///< One in the window makes the result nodata.
};

}  // namespace terracast
