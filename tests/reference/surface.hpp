// Where a path meets the surface that docs/details/viewshed.md defines. Double precision, and no
// code of the kernels'.
#pragma once

#include <cstdint>
#include <vector>

#include "tests/reference/heights.hpp"

namespace terracast::reference {

/// A place in columns and rows from the first cell's centre, some way along a path.
struct Waypoint {
    double col = 0;
    double row = 0;
    double metres = 0;
};

struct Crossing {
    enum class Over : std::uint8_t { column, row, wall };

    Over over{};
    double metres = 0;
    double height = 0;
};

/// Those with a known height, on straight pieces between the waypoints. They are in no order, and
/// include any at the path's end but none at its start.
std::vector<Crossing> crossings_along(const Heights& heights, const std::vector<Waypoint>& path);

/// Those strictly between its ends, with the grid's edge repeated for one cell. If the
/// heights include screening, `bare` is the ground under it.
std::vector<Crossing> crossings_between(const Heights& heights, const std::vector<Waypoint>& path,
                                        const Heights* bare = nullptr);

/// Between the known ones of the four centres around a place: bilinear, or on a wall's flank.
double ground_height(const Heights& heights, double col, double row);

}  // namespace terracast::reference
