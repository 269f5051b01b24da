// Single sight lines between places, and by how much each clears the ground.
//
// A line and its reverse give the same bits. Lengths are ground metres.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/visibility/device_dem.hpp"

namespace terracast::kernels {

struct LineEnd {
    Cell cell;
    float height = 0;
    float ground = 0;
    float cols = 0;  ///< From the cell's centre, up to half a cell each way.
    float rows = 0;
};

struct SightLine {
    LineEnd from;
    LineEnd to;
    float drop = 0;  ///< Of the Earth's surface over the whole line: (1 - refraction) D^2 / 2R.
    /// For a geodesic that is not straight on the grid: by how many columns and rows its velocity
    /// at each end, towards the other, differs from the chord.
    std::array<float, 2> turn_at_from{};
    std::array<float, 2> turn_at_to{};
    bool is_long = false;  ///< Too long for one cubic. The stage's projection then gives its path.
};

/// Over the crossings between the ends, at the share t of the way. All nodata if there is none.
struct Clearance {
    float metres = nodata;  ///< The least. Negative if the line is blocked, and 0 if it grazes.
    /// The least of metres / sqrt(t (1 - t)), the shape of a Fresnel zone.
    float per_radius = nodata;
    float first_blocker = nodata;  ///< Its t.

    bool is_seen() const { return !(metres < 0); }
};

/// For at least one line. Each is a unit of progress, and takes 88 bytes of working memory.
std::vector<Clearance> clearances(const DeviceDem& dem, std::span<const SightLine> lines,
                                  Progress& progress);

}  // namespace terracast::kernels
