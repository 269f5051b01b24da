// Sources and receivers as users give them: points or lines, on the map or in the section.
#pragma once

#include "engine/io/vector/points.hpp"
#include "engine/tools/waves/section_line.hpp"

namespace terracast::waves {

/// A point in the section's coordinates.
struct Station {
    std::string name;
    double x = 0;
    double z = nodata;      ///< Nodata for a point on the surface
    double depth = nodata;  ///< Below the surface, in place of `z`
    double offset = 0;      ///< From the section's line, for a point on the map
    double amplitude = 1;   ///< These two are a source's.
    double delay = 0;
};

/// Where stations may lie.
struct Frame {
    Georeference section;
    const SectionLine* line = nullptr;
    bool takes_only_map_points = false;
    double metres_per_unit = 1;
};

/// Returns the distances along a line of some length at which it gets stations.
using Sampling = std::function<std::vector<double>(double length)>;

inline constexpr std::size_t most_stations = 100'000;

/// Leaves out the stations that lie outside the section, with a warning. None left is an error.
std::vector<Station> read_stations(const PointsInput& input, const std::string& key,
                                   const Frame& frame, const Sampling& sampling,
                                   const io::InputContext& context);

}  // namespace terracast::waves
